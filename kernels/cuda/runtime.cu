// The GPU's memory, stream and clock.
#include <cuda.h>
#include <dlfcn.h>
#include <string.h>

#include "check.cuh"

namespace {

// Asking for this kernel's attributes shows whether the binary holds code for the device.
__global__ void probe() {}

int count_devices() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

// For calls that take memory. The error is cleared, or a later run's first launch would meet it.
bool check_room(device *d, cudaError_t status, const char *operation) {
  if (status == cudaErrorMemoryAllocation) {
    d->is_out_of_memory |= d->failure[0] == '\0';
    (void)cudaGetLastError();
  }
  return check(d, status, operation);
}

// The runtime API cannot tell "no GPU yet" from GPU 0, and selecting that would create a context
// on it. The driver's can. A driver that no one has loaded has no contexts, and stays unloaded.
template <typename Argument>
CUresult call_loaded_driver(const char *name, Argument argument) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!driver)
    return CUDA_ERROR_NOT_INITIALIZED;
  const auto function = (CUresult(*)(Argument))dlsym(driver, name);
  const CUresult result = function ? function(argument) : CUDA_ERROR_NOT_FOUND;
  return dlclose(driver) == 0 ? result : CUDA_ERROR_UNKNOWN;
}

void *current_context() {
  CUcontext context = nullptr;
  return call_loaded_driver("cuCtxGetCurrent", &context) == CUDA_SUCCESS ? context : nullptr;
}

bool restore_context(void *context) {
  return context == current_context() ||
         call_loaded_driver("cuCtxSetCurrent", (CUcontext)context) == CUDA_SUCCESS;
}

void list_devices(device *d, int count) {
  snprintf(d->failure, sizeof d->failure, "compute.device is %d, but the GPUs here are:", d->index);
  for (int n = 0; n < count; n++) {
    cudaDeviceProp properties;
    const bool named = cudaGetDeviceProperties(&properties, n) == cudaSuccess;
    const size_t used = strlen(d->failure);
    snprintf(d->failure + used, sizeof d->failure - used, "%s %d (%.64s)", n ? "," : "", n,
             named ? properties.name : "unreadable");
  }
}

bool describe(device *d) {
  cudaDeviceProp properties;
  cudaFuncAttributes code;
  int kilohertz = 0;
  size_t total_bytes = 0;
  const char *const doing = "reading the GPU's properties";
  if (!check(d, cudaGetDeviceProperties(&properties, d->index), doing) ||
      !check(d, cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, d->index), doing) ||
      !check_room(d, cudaFuncGetAttributes(&code, probe), "loading the kernels") ||
      !check(d, cudaMemGetInfo(&d->free_bytes, &total_bytes), doing))
    return false;
  snprintf(d->name, sizeof d->name, "%s", properties.name);
  snprintf(d->compiler, sizeof d->compiler, "nvcc %d.%d", CUDART_VERSION / 1000,
           CUDART_VERSION % 1000 / 10);
  d->workers = properties.multiProcessorCount;
  d->cache_bytes = (size_t)properties.l2CacheSize;
  d->nominal_bandwidth = 2e3 * kilohertz * properties.memoryBusWidth / 8;
  d->overlaps_launches = code.ptxVersion >= 90; // older code lacks the wait that makes it safe
  return true;
}

void select_gpu(device *d) { check_room(d, cudaSetDevice(d->index), "selecting the GPU"); }

bool open_gpu(device *d, int index, int) {
  *d = device{};
  d->index = index;
  int driver = 0, count = 0;
  if (!check(d, cudaDriverGetVersion(&driver), "looking for a driver"))
    return false;
  if (driver == 0) {
    snprintf(d->failure, sizeof d->failure, "no NVIDIA driver is installed");
    return false;
  }
  snprintf(d->driver, sizeof d->driver, "CUDA %d.%d", driver / 1000, driver % 1000 / 10);
  if (!check(d, cudaGetDeviceCount(&count), "looking for a GPU"))
    return false;
  if (index >= count) {
    list_devices(d, count);
    return false;
  }
  select_gpu(d);
  return describe(d) &&
         check_room(d, cudaStreamCreate((cudaStream_t *)&d->stream), "making a stream") &&
         check(d, cudaEventCreate((cudaEvent_t *)&d->start_event), "making an event") &&
         check(d, cudaEventCreate((cudaEvent_t *)&d->stop_event), "making an event");
}

void close_gpu(device *d) {
  if (d->start_event)
    check(d, cudaEventDestroy((cudaEvent_t)d->start_event), "freeing an event");
  if (d->stop_event)
    check(d, cudaEventDestroy((cudaEvent_t)d->stop_event), "freeing an event");
  if (d->stream)
    check(d, cudaStreamDestroy(stream_of(d)), "freeing the stream");
  d->stream = d->start_event = d->stop_event = nullptr;
}

void *allocate_rows(device *d, size_t row_bytes, size_t rows, size_t *pitch) {
  void *memory = nullptr;
  if (!check_room(d, cudaMallocPitch(&memory, pitch, row_bytes, rows), "allocating GPU memory"))
    return memory;
  check(d, cudaMemsetAsync(memory, 0xff, *pitch * rows, stream_of(d)), "clearing GPU memory");
  return memory;
}

size_t expected_pitch(size_t row_bytes) { return (row_bytes + 511) / 512 * 512; }

void release(device *d, void *memory) {
  if (memory)
    check(d, cudaFree(memory), "freeing GPU memory");
}

void *allocate_staging(device *d, size_t bytes) {
  void *memory = nullptr;
  check_room(d, cudaMallocHost(&memory, bytes), "allocating pinned memory");
  return memory;
}

void release_staging(device *d, void *memory) {
  if (memory)
    check(d, cudaFreeHost(memory), "freeing pinned memory");
}

bool finish(device *d) {
  return check(d, cudaStreamSynchronize(stream_of(d)), "running the queued kernels");
}

void queue_copy(device *d, void *to, const void *from, size_t bytes) {
  check(d, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(d)),
        "copying to or from the GPU");
}

bool copy_rows(device *d, void *to, size_t to_pitch, const void *from, size_t from_pitch,
               size_t row_bytes, size_t rows) {
  if (rows == 1)
    queue_copy(d, to, from, row_bytes);
  else
    check(d,
          cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault,
                            stream_of(d)),
          "copying rows to or from the GPU");
  return finish(d);
}

void start_timer(device *d) {
  check(d, cudaEventRecord((cudaEvent_t)d->start_event, stream_of(d)), "starting a timer");
}

double stop_timer(device *d) {
  float milliseconds = 0;
  const cudaEvent_t start = (cudaEvent_t)d->start_event, stop = (cudaEvent_t)d->stop_event;
  if (check(d, cudaEventRecord(stop, stream_of(d)), "stopping a timer") && finish(d))
    check(d, cudaEventElapsedTime(&milliseconds, start, stop), "reading a timer");
  return 1e-3 * milliseconds;
}

} // namespace

const runtime cuda_runtime = {
    "cuda",          false,           count_devices,  open_gpu, select_gpu,
    close_gpu,       allocate_rows,   expected_pitch, release,  allocate_staging,
    release_staging, copy_rows,       queue_copy,     finish,   start_timer,
    stop_timer,      current_context, restore_context};
