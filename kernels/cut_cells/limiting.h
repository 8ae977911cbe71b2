// A fitted slope is scaled back until it stays within the neighbours' range half way to them (after
// Barth and Jespersen 1989).
#ifndef FLOWINIT_CUT_CELLS_LIMITING_H
#define FLOWINIT_CUT_CELLS_LIMITING_H

#include "cut_cells/fitting.h"

// The share of `wanted` that fits in `room`.
INLINE real share_within(real room, real wanted) {
  return wanted > room ? room * reciprocal(greater(wanted, REAL_TINY)) : 1;
}

// 1 if the plane misses the neighbours by less than a tenth of their differences, and 0 from a
// seventh on.
INLINE real smoothness_of(const fit *f) {
  const real misfit = fused(-2, f->slope.x * f->moments.x + f->slope.y * f->moments.y,
                            f->squares + f->fitted_squares);
  return lesser(greater(2 - 100 * misfit * reciprocal(greater(f->squares, REAL_TINY)), 0), 1);
}

// A piece at a wall is at an end of its neighbours' range in any smooth flow, where the least
// curvature would cost it its whole slope. So a smooth one has some slack.
INLINE real scale_of_slope(const fit *f) {
  const real slack = (real)0.1 * smoothness_of(f) * (f->highest - f->lowest);
  return lesser(share_within(f->highest + slack, f->highest_fitted),
                share_within(slack - f->lowest, -f->lowest_fitted));
}

// How far a scalar may depart from its centroid's value, downward and upward. To keep a front
// within its neighbours' range, that is the lesser room of the two either way. But a piece at a
// wall is an end of that range in any smooth flow. So where a plane fits well, it may go on past
// the range, though not past 0 or 1.
typedef struct {
  real down, up;
} leeway;

INLINE leeway leeway_of(const fit *f, real own) {
  const real beyond = smoothness_of(f) * (f->highest - f->lowest), slack = 64 * REAL_EPSILON;
  const leeway room = {
      greater(lesser(beyond - f->lowest, own + f->lowest > -slack ? own : (real)INFINITY), 0),
      greater(lesser(beyond + f->highest, own + f->highest < 1 + slack ? 1 - own : (real)INFINITY),
              0)};
  return room;
}

// `reach` is as far as a face lies, with the drift of half a step.
INLINE real scale_of_scalar(const fit *f, leeway room, gradient reach) {
  return lesser(scale_of_slope(f),
                share_within(lesser(room.down, room.up),
                             reach.x * magnitude(f->slope.x) + reach.y * magnitude(f->slope.y)));
}

// The gases' slopes are scaled together, so that G stays that of the fractions.
INLINE void limit_scalars(const context *ctx, const fits *found, const cell_values *own,
                          gradient reach, real keep, piece_work *work) {
  const gas_mixture *m = mixture_at(ctx);
  real of_gases = keep;
  if (has_third_gas(m))
    of_gases *=
        scale_of_scalar(&found->of[OTHER_GASES],
                        leeway_of(&found->of[OTHER_GASES], share_of_other_gases(m, own)), reach);
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    const leeway room = leeway_of(&found->of[v], own->value[v]);
    const real scale = keep * scale_of_scalar(&found->of[v], room, reach);
    work->of[STATE_SIZE + k].floor = own->value[v] - room.down;
    work->of[STATE_SIZE + k].ceiling = own->value[v] + room.up;
    work->of[v].slope = scaled_gradient(scale, found->of[v].slope);
    of_gases = is_gas_fraction(m, v) ? lesser(of_gases, scale) : of_gases;
  }
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    if (!is_tracer(m, v))
      work->of[v].slope = scaled_gradient(of_gases, found->of[v].slope);
  }
}

// Whether slopes leave a quarter of the density and pressure throughout the piece.
INLINE bool stays_positive(const cut_piece *p, primitive w, primitive x, primitive y) {
  const real reach_x = (real)p->reach[0], reach_y = (real)p->reach[1];
  return reach_x * magnitude(x.density) + reach_y * magnitude(y.density) < (real)0.75 * w.density &&
         reach_x * magnitude(x.pressure) + reach_y * magnitude(y.pressure) <
             (real)0.75 * w.pressure;
}

#endif
