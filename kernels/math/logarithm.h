// log, from x = 2^n m with m near 1, and ln m = 2 atanh(u / 2) = u + u^3 / 12 + u^5 / 80 + ...
// with u = 2 (m - 1) / (m + 1) (Abramowitz and Stegun 1964, 4.1.27).
#ifndef FLOWINIT_MATH_LOGARITHM_H
#define FLOWINIT_MATH_LOGARITHM_H

#include "math/double_double.h"

// The first has 42 bits, so that its product with n is exact.
#define LN2_LEADING 0x1.62e42fefa3800p-1
#define LN2_REST 0x1.ef35793c76730p-45

typedef struct {
  double exponent; // n
  double_double u;
} split_logarithm;

INLINE bool is_positive_and_finite(double x) { return x > 0 && x < (double)INFINITY; }

// Takes m from sqrt(1/2) to sqrt(2).
INLINE split_logarithm split_log(double x) {
  const bool is_subnormal = x < 0x1p-1022;
  const uint64_t bits = bits_of(is_subnormal ? x * 0x1p54 : x);
  const uint64_t biased = (bits + (bits_of(1.0) - bits_of(0x1.6a09ep-1))) >> 52;
  const double m = from_bits(bits - ((biased - 1023) << 52)), excess = m - 1;
  const double inverse = 1 / fma(0.5, m, 0.5), u = excess * inverse;
  const split_logarithm split = {(double)(int)biased - (is_subnormal ? 1023.0 + 54 : 1023.0),
                                 {u, fma(-u, 0.5 * excess, excess - u) * inverse}};
  return split;
}

// (ln m - u - u^3 / 12) / u^5 for u^2 <= 0.1178
INLINE double log_series(double u_squared) {
  const double series[] = {0x1.e032e4d8436a1p-23, 0x1.df7c5bc7c7563p-21, 0x1.1118c9ee5b8a4p-18,
                           0x1.3b1395c881220p-16, 0x1.745d177aad02ap-14, 0x1.c71c71c6ea871p-12,
                           0x1.2492492492522p-9,  0x1.999999999999ap-7};
  return POLYNOMIAL(u_squared, series);
}

// Where x is not positive and finite.
INLINE double special_logarithm(double x) {
  return x == 0 ? -(double)INFINITY : x < 0 ? (double)NAN : x;
}

INLINE double logarithm(double x) {
  const split_logarithm s = split_log(x);
  const double u = s.u.high, square = u * u;
  const double rest = fma(u * square, fma(square, log_series(square), 1.0 / 12),
                          fma(s.exponent, LN2_REST, s.u.low));
  return is_positive_and_finite(x) ? fma(s.exponent, LN2_LEADING, u + rest) : special_logarithm(x);
}

// To about 64 bits, since a power magnifies the error up to 745 times. x is positive and finite.
INLINE double_double long_logarithm(double x) {
  const double twelfth_low = 0x1.5555555555555p-58;
  const split_logarithm s = split_log(x);
  const double u = s.u.high;
  const double_double square = exact_product(u, u), cube = exact_product(square.high, u);
  const double_double factor =
      ordered_sum(1.0 / 12, fma(square.high, log_series(square.high), twelfth_low));
  const double_double term = exact_product(cube.high, factor.high);
  const double_double of_m = ordered_sum(u, term.high);
  double_double sum = ordered_sum(s.exponent * LN2_LEADING, of_m.high);
  const double slope = fma(square.high, fma(square.high, 0.0625, 0.25), 1.0); // d ln m / du
  double low = fma(fma(square.low, u, cube.low), factor.high, fma(cube.high, factor.low, term.low));
  low = fma(s.u.low, slope, low) + of_m.low;
  sum.low = fma(s.exponent, LN2_REST, sum.low + low);
  return sum;
}

#endif
