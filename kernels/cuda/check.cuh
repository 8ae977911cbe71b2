// Keeps the first CUDA failure, with the name of the operation.
#ifndef FLOWINIT_CUDA_CHECK_CUH
#define FLOWINIT_CUDA_CHECK_CUH

#include <cuda_runtime.h>
#include <stdio.h>

#include "backend.h"

static inline bool check(device *d, cudaError_t status, const char *operation) {
  if (status != cudaSuccess && d->failure[0] == '\0')
    snprintf(d->failure, sizeof d->failure, "CUDA failed while %s: %s", operation,
             cudaGetErrorString(status));
  return d->failure[0] == '\0';
}

static inline cudaStream_t stream_of(const device *d) { return (cudaStream_t)d->stream; }

#endif
