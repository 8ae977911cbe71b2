// Sums with about twice a double's digits. Unlike the widest of C's types, which differs between
// processors, they have the same bits on all.
#ifndef FLOWINIT_SUMS_H
#define FLOWINIT_SUMS_H

#include "math/double_double.h"

// The low part gathers what each addition rounds off (Neumaier 1974): with s = a + b rounded and
// |a| >= |b|, that is (a - s) + b.
static inline double_double plus_term(double_double sum, double term) {
  const double_double next =
      fabs(sum.high) >= fabs(term) ? ordered_sum(sum.high, term) : ordered_sum(term, sum.high);
  return (double_double){next.high, sum.low + next.low};
}

// The sum times dx times dy, rounded once. The low part of an infinite number is a NaN.
static inline double times_area(double_double sum, double dx, double dy) {
  const double_double along = exact_product(sum.high, dx), all = exact_product(along.high, dy);
  return isfinite(all.high) ? all.high + fma(fma(sum.low, dx, along.low), dy, all.low) : all.high;
}

// A sum whose bits do not depend on the terms' order, and which changes sign with them, for up to
// 2^22 terms (after Demmel and Nguyen 2013). (|t| + M) - M rounds each term to a multiple of M's
// last place, and those add exactly. What is left of each goes to the next, smaller M.
static inline double sum_in_any_order(const double *terms, int count) {
  double largest = 0, sums[3] = {0};
  for (int n = 0; n < count; n++)
    largest = fabs(terms[n]) > largest ? fabs(terms[n]) : largest;
  int exponent = 0;
  frexp(largest, &exponent);
  const double first = ldexp(1, exponent + 22),
               anchors[] = {first, first * 0x1p-30, first * 0x1p-60};
  for (int n = 0; n < count; n++) {
    double rest = terms[n];
    for (int k = 0; k < 3; k++) {
      const double taken = copysign((fabs(rest) + anchors[k]) - anchors[k], rest);
      sums[k] += taken;
      rest -= taken;
    }
  }
  return sums[0] + (sums[1] + sums[2]);
}

#endif
