// Stands in for this folder in a build without CUDA: a back end that cannot be opened.
#include "backend.h"

static int count_devices(void) { return 0; }

static bool refuse(device *d, int index, int threads) {
  (void)threads;
  *d = (device){.index = index, .failure = "this build has no CUDA support"};
  return false;
}

static void do_nothing(device *d) { (void)d; }

static void *no_context(void) { return NULL; }
static bool keep_context(void *context) { return context == NULL; }

const runtime cuda_runtime = {.name = "cuda",
                              .count_devices = count_devices,
                              .open = refuse,
                              .close = do_nothing,
                              .current_context = no_context,
                              .restore_context = keep_context};
const backend cuda_backend_single = {.runtime = &cuda_runtime};
const backend cuda_backend_double = {.runtime = &cuda_runtime};
