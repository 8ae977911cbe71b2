// The qualifiers that make a header valid both as C11 and as CUDA.
#ifndef FLOWINIT_INLINE_H
#define FLOWINIT_INLINE_H

#include <math.h>

#include "types.h"

#ifdef __CUDACC__
#define INLINE static __host__ __device__ __forceinline__
#define OUT_OF_LINE static __host__ __device__ __noinline__ __attribute__((unused))
#define UNROLL _Pragma("unroll")
#else
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define UNROLL
#endif

#endif
