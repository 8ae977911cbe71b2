// The GPU's spelling of the primitives of real.h.
//
// The compiler's own division and square root branch to a routine for subnormal arguments, which
// stops it from interleaving neighbouring ones. These are the same Newton iterations without the
// branch, correctly rounded for normal numbers: test_rounding.c compares them with IEEE's.
#ifndef FLOWINIT_MATH_REAL_CUDA_H
#define FLOWINIT_MATH_REAL_CUDA_H

INLINE double double_reciprocal(double a) {
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(a));
  // The instruction leaves the low word zero. A guess of exactly a power of two would round the
  // wrong way for an argument just under one.
  guess = __hiloint2double(__double2hiint(guess), __double2hiint(a) + 0x300402);
  const double error = fma(-a, guess, 1.0);
  guess = fma(guess, fma(error, error, error), guess);
  return fma(guess, fma(-a, guess, 1.0), guess);
}

#ifdef FLOWINIT_SINGLE

INLINE float reciprocal(float a) {
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(a));
  return fmaf(guess, fmaf(-a, guess, 1), guess);
}

INLINE float square_root(float a) {
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(a));
  const float root = a * inverse;
  return fmaf(fmaf(-root, root, a), 0.5F * inverse, root);
}

INLINE int sign_word(float a) { return __float_as_int(a); }

#else

INLINE double reciprocal(double a) { return double_reciprocal(a); }

INLINE double square_root(double a) {
  double inverse;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(a));
  const double error = fma(-a, inverse * inverse, 1.0);
  inverse = fma(fma(error, 0.375, 0.5), inverse * error, inverse);
  const double root = a * inverse;
  const double half_inverse =
      __hiloint2double(__double2hiint(inverse) - (1 << 20), __double2loint(inverse));
  return fma(fma(-root, root, a), half_inverse, root);
}

INLINE int sign_word(double a) { return __double2hiint(a); }

#endif

#if defined(FLOWINIT_SINGLE) && __CUDA_ARCH__ >= 860
// The lesser magnitude, with the product of the signs.
INLINE float signed_least(float a, float b) {
  float least;
  asm("min.xorsign.abs.f32 %0, %1, %2;" : "=f"(least) : "f"(a), "f"(b));
  return least;
}

INLINE float minmod(float a, float b, float c) {
  return signed_least(fmaxf(signed_least(a, b), 0), c);
}
#else
INLINE real minmod(real a, real b, real c) {
  real least = magnitude(a) < magnitude(b) ? a : b;
  least = magnitude(least) < magnitude(c) ? least : c;
  return with_sign_of((sign_word(a) ^ sign_word(b)) < 0 ? 0 : least, c);
}
#endif

#endif
