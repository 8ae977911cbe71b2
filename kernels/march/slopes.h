// The differences round a row of cells, and its limited slopes.
#ifndef FLOWINIT_MARCH_SLOPES_H
#define FLOWINIT_MARCH_SLOPES_H

#include "march/reading.h"
#include "scheme/slope_limiter.h"

// To each cell from the one behind it, and from it to the one ahead; for WENO, also the next two.
typedef struct {
  lane_view behind, ahead, far_behind, far_ahead;
} differences;

// What a scheme makes a row's faces from, and where it puts them.
typedef struct {
  const cell_row *cells;
  const mixed_lanes *y_differences[4]; // in the order of `differences`
  mixed_lanes *x_differences;
  differences along[2][STATE_SIZE]; // x and y
  const state_lanes *slopes;        // half of them, along x and y; MUSCL-Hancock's alone
  mixed_lanes *faces[SIDE_COUNT];
  mixed_lanes *centres; // the cells' states at the time of the fluxes; tracers only if they diffuse
} reconstruction;

INLINE differences differences_along_x(march_features f, const lanes x_difference) {
  differences d = {view_of(x_difference, -1), view_of(x_difference, 0)};
  if (lookahead(f) > 1) {
    d.far_behind = view_of(x_difference, -2);
    d.far_ahead = view_of(x_difference, +1);
  }
  return d;
}

INLINE differences differences_along_y(const lanes behind, const lanes ahead,
                                       const lanes far_behind, const lanes far_ahead) {
  const differences d = {view_of(behind, 0), view_of(ahead, 0), view_of(far_behind, 0),
                         view_of(far_ahead, 0)};
  return d;
}

INLINE void view_differences(march_features f, reconstruction *r) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    r->along[0][v] = differences_along_x(f, r->x_differences->flow.value[v]);
    r->along[1][v] =
        differences_along_y(r->y_differences[0]->flow.value[v], r->y_differences[1]->flow.value[v],
                            r->y_differences[2]->flow.value[v], r->y_differences[3]->flow.value[v]);
  }
}

INLINE void limit_with(limiter_kind limiter, strip cells, const differences *d, int count,
                       lanes *slopes) {
  UNROLL for (int v = 0; v < count; v++) {
    const differences one = d[v];
    EACH_CELL(cells, 1, 1) {
      slopes[v][n] = half_slope(limiter, one.behind.value[n], one.ahead.value[n]);
    }
  }
}

VECTOR_ROUTINE void limit_slopes(limiter_kind limiter, strip cells, const differences *d, int count,
                                 lanes *slopes) {
  switch (limiter) {
  case LIMITER_MC: limit_with(LIMITER_MC, cells, d, count, slopes); break;
  case LIMITER_VAN_LEER: limit_with(LIMITER_VAN_LEER, cells, d, count, slopes); break;
  case LIMITER_MINMOD: limit_with(LIMITER_MINMOD, cells, d, count, slopes); break;
  default: limit_with(LIMITER_FIRST_ORDER, cells, d, count, slopes);
  }
}

#endif
