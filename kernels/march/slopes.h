// The differences round a row of cells, and its limited slopes.
#ifndef FLOWINIT_SLOPES_H
#define FLOWINIT_SLOPES_H

#include "march.h"
#include "physics/slope_limiter.h"

// To each cell from the one behind it, and from it to the one ahead.
typedef struct {
  lane_view behind, ahead;
} differences;

MARCH differences differences_along_x(strip cells, const lanes row, lanes run) {
  const lane_view east = view_of(row, +1);
  EACH_CELL(cells, 2, 1) { run[n] = east.value[n] - row[n]; }
  const differences d = {view_of(run, -1), view_of(run, 0)};
  return d;
}

MARCH void subtract_rows(strip cells, const lanes above, const lanes row, lanes rise) {
  EACH_CELL(cells, 1, 1) { rise[n] = above[n] - row[n]; }
}

MARCH differences differences_along_y(const lanes rise_from_below, const lanes rise) {
  const differences d = {view_of(rise_from_below, 0), view_of(rise, 0)};
  return d;
}

MARCH void limit_with(limiter_kind limiter, strip cells, const differences *d, int count,
                      lanes *slopes) {
  UNROLL for (int v = 0; v < count; v++) {
    const differences one = d[v];
    EACH_CELL(cells, 1, 1) {
      slopes[v][n] = half_slope(limiter, one.behind.value[n], one.ahead.value[n]);
    }
  }
}

MARCH void limit_slopes(limiter_kind limiter, strip cells, const differences *d, int count,
                        lanes *slopes) {
  switch (limiter) {
  case LIMITER_MC: limit_with(LIMITER_MC, cells, d, count, slopes); break;
  case LIMITER_VAN_LEER: limit_with(LIMITER_VAN_LEER, cells, d, count, slopes); break;
  case LIMITER_MINMOD: limit_with(LIMITER_MINMOD, cells, d, count, slopes); break;
  default: limit_with(LIMITER_FIRST_ORDER, cells, d, count, slopes);
  }
}

#endif
