// sin, cos and tan, from polynomials in the reduced angle r (Cody and Waite 1980).
#ifndef FLOWINIT_MATH_TRIGONOMETRIC_H
#define FLOWINIT_MATH_TRIGONOMETRIC_H

#include "math/angle_reduction.h"

INLINE double_double sine_near_zero(double_double r) {
  // (sin r - r) / r^3 for r^2 <= 0.617
  const double series[] = {0x1.5e0ae8e372075p-33,  -0x1.ae600a7a70c62p-26, 0x1.71de379607474p-19,
                           -0x1.a01a019e83460p-13, 0x1.1111111110bb1p-7,   -0x1.5555555555555p-3};
  const double square = r.high * r.high;
  const double_double sum = {r.high, fma(r.high * square, POLYNOMIAL(square, series), r.low)};
  return sum;
}

INLINE double_double cosine_near_zero(double_double r) {
  // (cos r - 1 + r^2 / 2) / r^4 for r^2 <= 0.617
  const double series[] = {-0x1.907d724680d4ep-37, 0x1.1eeb68a508535p-29,  -0x1.27e4fa179895fp-22,
                           0x1.a01a019f4e7d9p-16,  -0x1.6c16c16c16966p-10, 0x1.5555555555555p-5};
  const double square = r.high * r.high;
  double_double sum = ordered_sum(1, -0.5 * square);
  sum.low = fma(square * square, POLYNOMIAL(square, series), fma(-r.high, r.low, sum.low));
  return sum;
}

INLINE double sine_of_quarters(uint64_t quarters, double_double r) {
  const double value = quarters & 1 ? rounded(cosine_near_zero(r)) : rounded(sine_near_zero(r));
  return from_bits(bits_of(value) ^ quarters >> 1 << 63);
}

// Each takes x with its reduction. A negative x adds half a turn to the sine.
INLINE double sine(double x, reduced_angle a) {
  return sine_of_quarters(a.quarters + 2 * (bits_of(x) >> 63), a.rest);
}

INLINE double cosine(reduced_angle a) { return sine_of_quarters(a.quarters + 1, a.rest); }

INLINE double tangent(double x, reduced_angle a) {
  const double_double s = sine_near_zero(a.rest), c = cosine_near_zero(a.rest);
  const bool is_odd = a.quarters & 1; // tan(r + pi/2) = -cos r / sin r
  const double_double above = {is_odd ? -c.high : s.high, is_odd ? -c.low : s.low};
  const double_double below = ordered_sum(is_odd ? s.high : c.high, is_odd ? s.low : c.low);
  return copysign(1.0, x) * rounded(quotient_of(above, below));
}

#endif
