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

#endif
