// exp, sinh, cosh and tanh, from e^x = 2^n e^r with r = x - n ln 2 (Cody and Waite 1980).
#ifndef FLOWINIT_MATH_EXPONENTIAL_H
#define FLOWINIT_MATH_EXPONENTIAL_H

#include "math/double_double.h"

typedef struct {
  double_double fraction; // e^r
  int exponent;           // n
} split_exponential;

// Of x + low, where `low` is a small correction.
INLINE split_exponential split_exp(double x, double low) {
  const double log2_e = 0x1.71547652b82fep+0, ln2 = 0x1.62e42fefa39efp-1,
               ln2_low = 0x1.abc9e3b39803fp-56;
  // (e^r - 1 - r) / r^2 for |r| <= 0.3466
  const double series[] = {0x1.af38a71a18cb9p-26, 0x1.2891834686c7ep-22, 0x1.71de0daf7a6ccp-19,
                           0x1.a019b90eefe8ep-16, 0x1.a01a01a7c3d59p-13, 0x1.6c16c1788b646p-10,
                           0x1.11111111109b4p-7,  0x1.5555555553d64p-5,  0x1.5555555555556p-3,
                           0x1.0000000000001p-1};
  const bool is_far = fabs(x) > 1000; // the result overflows or vanishes all the same
  x = is_far ? copysign(1000.0, x) : x;
  const double shifted = fma(x, log2_e, ROUNDER + 2048), n = shifted - (ROUNDER + 2048);
  const double_double r = ordered_sum(fma(-n, ln2, x), fma(-n, ln2_low, is_far ? 0 : low));
  split_exponential e = {ordered_sum(1, r.high), ((int)bits_of(shifted) & 4095) - 2048};
  e.fraction.low += fma(r.high * r.high, POLYNOMIAL(r.high, series), r.low);
  return e;
}

// In two steps, which reach the subnormal numbers and infinity.
INLINE double times_two_to_the(int n, double a) {
  return a * two_to_the(n >> 1) * two_to_the(n - (n >> 1));
}

INLINE double exponential_of_sum(double x, double low) {
  const split_exponential e = split_exp(x, low);
  return times_two_to_the(e.exponent, rounded(e.fraction));
}

INLINE double exponential(double x) { return exponential_of_sum(x, 0); }

// (e^|x| + sign e^-|x|) / 2. The low parts make up for what cancels.
INLINE double mean_of_exponentials(double x, double sign) {
  const split_exponential e = split_exp(fabs(x), 0);
  const double_double rising = ordered_sum(e.fraction.high, e.fraction.low);
  const double_double weight = {sign * two_to_the(e.exponent < 60 ? -2 * e.exponent : -120), 0};
  const double_double falling = quotient_of(weight, rising);
  const double_double sum = ordered_sum(rising.high, falling.high);
  return times_two_to_the(e.exponent - 1, sum.high + (sum.low + (rising.low + falling.low)));
}

// Below this, sinh x and tanh x round to x.
#define HYPERBOLIC_LINEAR 0x1p-27

INLINE double hyperbolic_sine(double x) {
  return fabs(x) < HYPERBOLIC_LINEAR ? x : copysign(mean_of_exponentials(x, -1), x);
}

INLINE double hyperbolic_cosine(double x) { return mean_of_exponentials(x, 1); }

// (e^2x - 1) / (e^2x + 1), which rounds to 1 from x = 20 on.
INLINE double hyperbolic_tangent(double x) {
  const split_exponential e = split_exp(fabs(x) > 20 ? 40 : 2 * fabs(x), 0);
  const double_double rising = ordered_sum(e.fraction.high, e.fraction.low);
  const double one = two_to_the(-e.exponent);
  double_double above = ordered_sum(rising.high, -one), below = ordered_sum(rising.high, one);
  above.low += rising.low;
  below.low += rising.low;
  return fabs(x) < HYPERBOLIC_LINEAR ? x : copysign(rounded(quotient_of(above, below)), x);
}

#endif
