#include "cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>

#include "backend.h"

#define DRIVER_FILE "libcuda.so.1"

driver_calls cuda;
static driver_status status = DRIVER_MISSING;
static _Atomic bool is_tried; // looking for the library takes longer than a small step

static void load_calls(void) {
  is_tried = true;
  void *library = dlopen(DRIVER_FILE, RTLD_NOW);
  if (!library)
    return;
  driver_calls *calls = &cuda;
  bool is_whole = true;
  DRIVER_CALLS(LOAD_CALL)
  status = is_whole ? DRIVER_LOADED : DRIVER_TOO_OLD;
}

driver_status load_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  return pthread_once(&once, load_calls) == 0 ? status : DRIVER_MISSING;
}

// A driver that no one has loaded has no contexts, and stays unloaded.
void *current_cuda_context(void) {
  void *library = is_tried ? NULL : dlopen(DRIVER_FILE, RTLD_LAZY | RTLD_NOLOAD);
  CUcontext current = NULL;
  return (is_tried || (library && dlclose(library) == 0)) && load_driver() == DRIVER_LOADED &&
                 cuda.cuCtxGetCurrent(&current) == CUDA_SUCCESS
             ? current
             : NULL;
}

bool restore_cuda_context(void *wanted) {
  return wanted == current_cuda_context() || cuda.cuCtxSetCurrent(wanted) == CUDA_SUCCESS;
}
