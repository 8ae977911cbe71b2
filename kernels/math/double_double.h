// What the formulas' functions are built of: a double's bits, polynomials, and numbers held as the
// sum of two doubles (Dekker 1971). They use only operations that IEEE 754 fixes exactly, so every
// processor gives the same bits. Each polynomial interpolates its function at Chebyshev nodes, as
// mpmath's chebyfit does at 400 bits.
#ifndef FLOWINIT_MATH_DOUBLE_DOUBLE_H
#define FLOWINIT_MATH_DOUBLE_DOUBLE_H

#include "math/inline.h"

typedef struct {
  double high, low;
} double_double;

INLINE uint64_t bits_of(double a) {
  uint64_t bits;
  memcpy(&bits, &a, sizeof bits);
  return bits;
}

INLINE double from_bits(uint64_t bits) {
  double a;
  memcpy(&a, &bits, sizeof a);
  return a;
}

// Adding this rounds a number to a whole one, which the sum's last bits then hold.
#define ROUNDER 0x1.8p52

// For n from -1022 to 1023.
INLINE double two_to_the(int n) { return from_bits((uint64_t)(n + 1023) << 52); }

// By Horner's rule; the highest power comes first.
INLINE double polynomial(double z, const double *coefficients, int count) {
  double sum = coefficients[0];
  UNROLL for (int n = 1; n < count; n++) sum = fma(sum, z, coefficients[n]);
  return sum;
}
#define POLYNOMIAL(z, array) polynomial(z, array, (int)(sizeof(array) / sizeof(double)))

// Exact if `greater` has the greater magnitude, or is zero.
INLINE double_double ordered_sum(double greater, double lesser) {
  const double high = greater + lesser;
  const double_double sum = {high, (greater - high) + lesser};
  return sum;
}

INLINE double_double exact_product(double a, double b) {
  const double high = a * b;
  const double_double product = {high, fma(a, b, -high)};
  return product;
}

INLINE double rounded(double_double a) { return a.high + a.low; }

// The divisor's low part must be within a few ulp of its high part.
INLINE double_double quotient_of(double_double a, double_double b) {
  const double inverse = 1 / b.high, high = rounded(a) * inverse;
  const double_double quotient = {high,
                                  fma(-high, b.low, fma(-high, b.high, a.high) + a.low) * inverse};
  return quotient;
}

#endif
