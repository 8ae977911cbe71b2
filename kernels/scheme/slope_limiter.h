// Slope limiters (van Leer 1974 and 1977; Toro, section 13.8). With a and b the differences to a
// cell's two neighbours, its slope is 0 unless they agree in sign, and otherwise
//
//     mc:  minmod(2 a, 2 b, (a + b) / 2)     van_leer:  2 a b / (a + b)     minmod:  minmod(a, b)
#ifndef FLOWINIT_SCHEME_SLOPE_LIMITER_H
#define FLOWINIT_SCHEME_SLOPE_LIMITER_H

#include "gas/ideal_gas.h"

// The change from a cell's centre to its face, given the differences to its two neighbours.
INLINE real half_slope(limiter_kind limiter, real behind, real ahead) {
  const real sum = behind + ahead;
  if (limiter == LIMITER_MC)
    return minmod(behind, ahead, (real)0.25 * sum);
  if (limiter == LIMITER_MINMOD)
    return (real)0.5 * minmod(behind, ahead, sum);
  if (limiter == LIMITER_VAN_LEER) {
    // behind * ahead / sum, with no product that could underflow
    const real share = greater(magnitude(behind), magnitude(ahead)) *
                       reciprocal(greater(magnitude(sum), REAL_TINY));
    return minmod(behind, ahead, sum) * lesser(share, 1);
  }
  return 0;
}

INLINE primitive half_slopes(limiter_kind limiter, primitive behind, primitive ahead) {
  const primitive slope = {half_slope(limiter, behind.density, ahead.density),
                           half_slope(limiter, behind.velocity_x, ahead.velocity_x),
                           half_slope(limiter, behind.velocity_y, ahead.velocity_y),
                           half_slope(limiter, behind.pressure, ahead.pressure)};
  return slope;
}

INLINE primitive difference(primitive to, primitive from) {
  const primitive d = {to.density - from.density, to.velocity_x - from.velocity_x,
                       to.velocity_y - from.velocity_y, to.pressure - from.pressure};
  return d;
}

#endif
