// pow and hypot, with the special cases of C11's Annex F.
#ifndef FLOWINIT_MATH_POWER_H
#define FLOWINIT_MATH_POWER_H

#include "math/exponential.h"
#include "math/logarithm.h"

INLINE bool is_small_and_whole(double y) { return y >= 0 && y <= 8 && y == floor(y); }

// A product that carries its own rounding error (Graillat 2009).
INLINE double whole_power(double x, int n) {
  double_double product = {1, 0};
  for (; n > 0; n--) {
    const double carried = product.low;
    product = exact_product(product.high, x);
    product.low = fma(carried, x, product.low);
  }
  return is_positive_and_finite(fabs(product.high)) ? rounded(product) : product.high;
}

// e^(y ln x), for x positive and finite and y finite. The error is under 1 ulp, so a power that is
// itself a double, as 10^15 is, comes out exactly.
INLINE double ordinary_power(double x, double y) {
  const double_double ln = long_logarithm(x), product = exact_product(y, ln.high);
  return exponential_of_sum(product.high, fma(y, ln.low, product.low));
}

INLINE bool is_ordinary_power(double x, double y) {
  return is_positive_and_finite(x) && fabs(y) < (double)INFINITY && !is_small_and_whole(y);
}

OUT_OF_LINE double special_power(double x, double y) {
  const double size = fabs(x);
  const bool is_whole = y == floor(y), is_odd = is_whole && 0.5 * y != floor(0.5 * y);
  const double sign = is_odd ? copysign(1.0, x) : 1;
  if (x == 1 || (x == -1 && isinf(y)))
    return 1;
  if (isnan(x) || isnan(y))
    return x + y;
  if (!is_positive_and_finite(size) || isinf(y))
    return sign * ((size > 1) == (y > 0) ? (double)INFINITY : 0);
  return is_whole ? sign * ordinary_power(size, y) : (double)NAN;
}

INLINE double power(double x, double y) {
  if (is_small_and_whole(y))
    return whole_power(x, (int)y);
  return is_ordinary_power(x, y) ? ordinary_power(x, y) : special_power(x, y);
}

// Scaled where a square would overflow or vanish. Swapping x and y changes no bit.
INLINE double hypotenuse(double x, double y) {
  const double size = fabs(x) + fabs(y);
  const bool is_huge = size > 0x1p500, is_tiny = size < 0x1p-500;
  const double scale = is_huge ? 0x1p-600 : is_tiny ? 0x1p600 : 1, a = x * scale, b = y * scale;
  const double length = sqrt(a * a + b * b) * (is_huge ? 0x1p600 : is_tiny ? 0x1p-600 : 1);
  return fabs(x) == (double)INFINITY || fabs(y) == (double)INFINITY ? (double)INFINITY : length;
}

#endif
