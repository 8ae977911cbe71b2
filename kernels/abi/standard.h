// The standard headers, or the little of them that kernels use. NVRTC has none, but has the
// mathematical functions built in.
#ifndef FLOWINIT_ABI_STANDARD_H
#define FLOWINIT_ABI_STANDARD_H

#ifdef __CUDACC_RTC__
typedef unsigned char uint8_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define FLT_EPSILON 0x1p-23F
#define DBL_EPSILON 0x1p-52
#else
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#endif

#endif
