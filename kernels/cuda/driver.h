// The calls to NVIDIA's driver and to NVRTC. Both are loaded when first needed, so a build needs
// neither. The tests include the toolkit's headers before this one, and compare.
#ifndef FLOWINIT_CUDA_DRIVER_H
#define FLOWINIT_CUDA_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

#define DRIVER_CONSTANTS(CONSTANT)                                                                 \
  CONSTANT(CUDA_SUCCESS, 0)                                                                        \
  CONSTANT(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                            \
  CONSTANT(CUDA_ERROR_NO_DEVICE, 100)                                                              \
  CONSTANT(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                           \
  CONSTANT(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                              \
  CONSTANT(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                                        \
  CONSTANT(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                  \
  CONSTANT(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                       \
  CONSTANT(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                       \
  CONSTANT(CU_MEMORYTYPE_UNIFIED, 4)                                                               \
  CONSTANT(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)                               \
  CONSTANT(NVRTC_SUCCESS, 0)

typedef struct {
  size_t x, y;
  unsigned memory_type;
  const void *host;
  unsigned long long address;
  void *array;
  size_t pitch;
} copy_end;

typedef struct {
  copy_end from, to;
  size_t row_bytes, rows;
} copy_2d;

typedef struct {
  unsigned id;
  _Alignas(8) int value;
  char rest[60];
} launch_attribute;

typedef struct {
  unsigned blocks[3], threads[3], shared_bytes;
  void *stream;
  launch_attribute *attributes;
  unsigned attribute_count;
} launch_config;

#ifndef CUDA_VERSION
#define ENUMERATOR(name, value) name = (value),
enum { DRIVER_CONSTANTS(ENUMERATOR) };
typedef unsigned CUresult, CUdevice_attribute, nvrtcResult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef void *CUcontext, *CUstream, *CUevent, *CUmodule, *CUfunction, *nvrtcProgram;
typedef copy_2d CUDA_MEMCPY2D;
typedef launch_config CUlaunchConfig;
#endif

// clang-format off
#define DRIVER_CALLS(CALL) \
  CALL(CUresult, cuInit, (unsigned)) \
  CALL(CUresult, cuDriverGetVersion, (int *)) \
  CALL(CUresult, cuGetErrorString, (CUresult, const char **)) \
  CALL(CUresult, cuDeviceGetCount, (int *)) \
  CALL(CUresult, cuDeviceGet, (CUdevice *, int)) \
  CALL(CUresult, cuDeviceGetName, (char *, int, CUdevice)) \
  CALL(CUresult, cuDeviceGetAttribute, (int *, CUdevice_attribute, CUdevice)) \
  CALL(CUresult, cuDevicePrimaryCtxRetain, (CUcontext *, CUdevice)) \
  CALL(CUresult, cuCtxGetCurrent, (CUcontext *)) \
  CALL(CUresult, cuCtxSetCurrent, (CUcontext)) \
  CALL(CUresult, cuMemGetInfo_v2, (size_t *, size_t *)) \
  CALL(CUresult, cuMemAllocPitch_v2, (CUdeviceptr *, size_t *, size_t, size_t, unsigned)) \
  CALL(CUresult, cuMemAlloc_v2, (CUdeviceptr *, size_t)) \
  CALL(CUresult, cuMemFree_v2, (CUdeviceptr)) \
  CALL(CUresult, cuMemAllocHost_v2, (void **, size_t)) \
  CALL(CUresult, cuMemFreeHost, (void *)) \
  CALL(CUresult, cuMemsetD8Async, (CUdeviceptr, unsigned char, size_t, CUstream)) \
  CALL(CUresult, cuMemcpyAsync, (CUdeviceptr, CUdeviceptr, size_t, CUstream)) \
  CALL(CUresult, cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *, CUstream)) \
  CALL(CUresult, cuStreamCreate, (CUstream *, unsigned)) \
  CALL(CUresult, cuStreamSynchronize, (CUstream)) \
  CALL(CUresult, cuStreamDestroy_v2, (CUstream)) \
  CALL(CUresult, cuEventCreate, (CUevent *, unsigned)) \
  CALL(CUresult, cuEventRecord, (CUevent, CUstream)) \
  CALL(CUresult, cuEventSynchronize, (CUevent)) \
  CALL(CUresult, cuEventElapsedTime, (float *, CUevent, CUevent)) \
  CALL(CUresult, cuEventDestroy_v2, (CUevent)) \
  CALL(CUresult, cuModuleLoadData, (CUmodule *, const void *)) \
  CALL(CUresult, cuModuleGetFunction, (CUfunction *, CUmodule, const char *)) \
  CALL(CUresult, cuModuleUnload, (CUmodule)) \
  CALL(CUresult, cuOccupancyMaxActiveBlocksPerMultiprocessor, (int *, CUfunction, int, size_t)) \
  CALL(CUresult, cuLaunchKernelEx, (const CUlaunchConfig *, CUfunction, void **, void **))

#define NVRTC_CALLS(CALL) \
  CALL(nvrtcResult, nvrtcVersion, (int *, int *)) \
  CALL(const char *, nvrtcGetErrorString, (nvrtcResult)) \
  CALL(nvrtcResult, nvrtcGetNumSupportedArchs, (int *)) \
  CALL(nvrtcResult, nvrtcGetSupportedArchs, (int *)) \
  CALL(nvrtcResult, nvrtcCreateProgram, \
       (nvrtcProgram *, const char *, const char *, int, const char *const *, const char *const *)) \
  CALL(nvrtcResult, nvrtcCompileProgram, (nvrtcProgram, int, const char *const *)) \
  CALL(nvrtcResult, nvrtcGetProgramLogSize, (nvrtcProgram, size_t *)) \
  CALL(nvrtcResult, nvrtcGetProgramLog, (nvrtcProgram, char *)) \
  CALL(nvrtcResult, nvrtcGetCUBINSize, (nvrtcProgram, size_t *)) \
  CALL(nvrtcResult, nvrtcGetCUBIN, (nvrtcProgram, char *)) \
  CALL(nvrtcResult, nvrtcDestroyProgram, (nvrtcProgram *))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names
#define DECLARE_CALL(result, name, parameters) result(*name) parameters;
// Needs `library`, `calls` and `is_whole`.
#define LOAD_CALL(result, name, parameters)                                                        \
  is_whole &= (calls->name = (result(*) parameters)dlsym(library, #name)) != NULL;
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
  DRIVER_CALLS(DECLARE_CALL)
} driver_calls;

typedef struct {
  NVRTC_CALLS(DECLARE_CALL)
} nvrtc_calls;

extern driver_calls cuda;

typedef enum { DRIVER_LOADED, DRIVER_MISSING, DRIVER_TOO_OLD } driver_status;

// Any thread may call this, any number of times.
driver_status load_driver(void);

#endif
