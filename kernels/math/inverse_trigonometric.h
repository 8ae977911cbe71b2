// asin, acos, atan and atan2. Each is a multiple of pi/4, plus or minus a polynomial in an argument
// no greater than 1/2 (Cody and Waite 1980).
#ifndef FLOWINIT_MATH_INVERSE_TRIGONOMETRIC_H
#define FLOWINIT_MATH_INVERSE_TRIGONOMETRIC_H

#include "math/angle_reduction.h"

// eighths pi/4 + t + t^3 series. The first product is exact for up to four eighths of a turn.
INLINE double eighths_plus(double eighths, double t, double t_squared, double series) {
  const double_double sum = ordered_sum(eighths * (HALF_PI / 2), t);
  return sum.high + fma(t * t_squared, series, fma(eighths, HALF_PI_LOW / 2, sum.low));
}

// eighths pi/4 + sign asin |x|. Past 1/2, asin x = pi/2 - 2 asin sqrt((1 - x) / 2).
INLINE double eighths_plus_arc_sine(double eighths, double sign, double x) {
  // (asin t - t) / t^3 for t^2 <= 1/4
  const double series[] = {0x1.d72b2bc8155f8p-6, -0x1.e6aaa8a0a04ccp-7, 0x1.1d189408314eep-6,
                           0x1.65a9c4dfcf8b2p-8, 0x1.52420b04b37bep-7,  0x1.782651caa6547p-7,
                           0x1.c9cf07674736ap-7, 0x1.1c4d35cf95421p-6,  0x1.6e8bb1c8209a2p-6,
                           0x1.f1c71c1db0623p-6, 0x1.6db6db6e31f13p-5,  0x1.3333333332ecap-4,
                           0x1.5555555555556p-3};
  const bool is_steep = fabs(x) > 0.5;
  const double square = is_steep ? fma(-0.5, fabs(x), 0.5) : x * x;
  const double t = is_steep ? -2 * sqrt(square) : fabs(x);
  return eighths_plus(is_steep ? eighths + 2 * sign : eighths, sign * t, square,
                      POLYNOMIAL(square, series));
}

INLINE double arc_sine(double x) { return copysign(eighths_plus_arc_sine(0, 1, x), x); }

INLINE double arc_cosine(double x) { return eighths_plus_arc_sine(2, -copysign(1.0, x), x); }

// The angle of the point (x, y), which is first mirrored to below the diagonal.
// Past 1/2, atan t = pi/4 + atan((t - 1) / (t + 1)).
INLINE double arc_tangent(double y, double x) {
  // (atan t - t) / t^3 for t^2 <= 1/4
  const double series[] = {-0x1.2dfbaab9786efp-7, 0x1.99b4e0c058248p-6,  -0x1.37d750492dd9bp-5,
                           0x1.7b20b751c966ap-5,  -0x1.ad44da04adea3p-5, 0x1.e1a7b2562efc5p-5,
                           -0x1.110ea50256abfp-4, 0x1.3b138e6372dcap-4,  -0x1.745d16026efd7p-4,
                           0x1.c71c71c01b24cp-4,  -0x1.2492492488296p-3, 0x1.99999999998e1p-3,
                           -0x1.5555555555555p-2};
  const bool is_steep = fabs(y) > fabs(x);
  const double rise = is_steep ? fabs(x) : fabs(y), run = is_steep ? fabs(y) : fabs(x);
  const bool is_diagonal = rise == run, is_past_half = is_diagonal ? run > 0 : 2 * rise > run;
  const double scale = run > 1 ? 0.5 : 1; // keeps the sum finite
  const double above = is_past_half ? scale * (rise - run) : rise;
  const double below = is_past_half ? scale * rise + scale * run : run;
  const double t = is_diagonal ? 0 : above / below; // two zeros or infinities have no quotient
  const double facing = copysign(1.0, x), sign = is_steep ? -facing : facing;
  const double eighths = (is_steep ? 2 : 2 - 2 * facing) + (is_past_half ? sign : 0);
  return copysign(eighths_plus(eighths, sign * t, t * t, POLYNOMIAL(t * t, series)), y);
}

#endif
