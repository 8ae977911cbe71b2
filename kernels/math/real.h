// The type `real`, and the few primitives that each processor spells in its own way.
// Every spelling of one gives the same bits.
#ifndef FLOWINIT_MATH_REAL_H
#define FLOWINIT_MATH_REAL_H

#include "math/inline.h"

#ifdef FLOWINIT_SINGLE
typedef float real;
#define IN_PRECISION(name) name##_single
#define IN_REAL in_single // the member of an any_real
#define REAL_FUNCTION(name) name##f
#define REAL_TINY ((float)SINGLE_TINY)
#define REAL_EPSILON FLT_EPSILON
#else
typedef double real;
#define IN_PRECISION(name) name##_double
#define IN_REAL in_double
#define REAL_FUNCTION(name) name
#define REAL_TINY DOUBLE_TINY
#define REAL_EPSILON DBL_EPSILON
#endif

INLINE real fused(real a, real b, real c) { return REAL_FUNCTION(fma)(a, b, c); }
INLINE real magnitude(real a) { return REAL_FUNCTION(fabs)(a); }
INLINE real with_sign_of(real a, real b) { return REAL_FUNCTION(copysign)(a, b); }

// Not for use where a NaN or the sign of a zero matters: the spellings differ there.
#if defined(__CUDA_ARCH__) && defined(FLOWINIT_SINGLE)
INLINE real lesser(real a, real b) { return fminf(a, b); }
INLINE real greater(real a, real b) { return fmaxf(a, b); }
#else
INLINE real lesser(real a, real b) { return a < b ? a : b; }
INLINE real greater(real a, real b) { return a > b ? a : b; }
#endif

#ifdef __CUDA_ARCH__
#include "math/real_cuda.h"
#else
INLINE double double_reciprocal(double a) { return 1 / a; }
INLINE real reciprocal(real a) { return 1 / a; }
INLINE real square_root(real a) { return REAL_FUNCTION(sqrt)(a); }

// `c`, cut down to the least of the three magnitudes; zero unless `a` and `b` agree in sign.
INLINE real minmod(real a, real b, real c) {
  const real agreed = greater(greater(lesser(a, b), -greater(a, b)), 0);
  return with_sign_of(lesser(agreed, magnitude(c)), c);
}
#endif

INLINE real *row_of(const void *plane, size_t pitch, ptrdiff_t row) {
  return (real *)((char *)plane + row * (ptrdiff_t)pitch);
}

#endif
