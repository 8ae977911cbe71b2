// A steady run need not keep one time in all cells, since its fluxes balance whatever the steps
// are. So each cell takes the step that its own sizes and signal speed allow, as a factor of the
// common one. There is one gas, with no gravity or sources.
#ifndef FLOWINIT_SCHEME_LOCAL_STEP_H
#define FLOWINIT_SCHEME_LOCAL_STEP_H

#include "gas/ideal_gas.h"
#include "grid/geometry.h"

// A faster neighbour may send in a shock, so a cell's speed counts as at least this share of the
// fastest.
#define LEAST_SHARE_OF_SPEED ((real)0.6)

// What the factors of a row have in common.
typedef struct {
  real least_x, of_row, in_y, per_fastest, least, diffusion;
  real if_varying; // the viscosity does, so that only a cell's sizes can be relied on
} step_rule;

// `of_row` is the least height of a cell over the row's.
INLINE step_rule rule_of_steps(const context *ctx, presence viscosity, real dt, real of_row) {
  const patch *local = &ctx->patch;
  const real least_x = local->weights[0].IN_REAL, least_y = local->weights[1].IN_REAL;
  const step_rule rule = {least_x,
                          of_row,
                          least_y * of_row,
                          dt * (real)(local->per_spacing / ctx->parameters.cfl),
                          LEAST_SHARE_OF_SPEED / (least_x + least_y),
                          (real)ctx->parameters.transport.speed_times_density /
                              (least_x * least_x + least_y * least_y),
                          viscosity == VARYING ? (real)1 : 0};
  return rule;
}

// The common step over a cell's own.
INLINE real share_of_own_step(step_rule r, gas g, primitive w, real specific_volume,
                              real of_column) {
  const real in_x = r.least_x * of_column,
             sound = square_root(sound_speed_squared(g, w.pressure, specific_volume)),
             diffusive = r.diffusion * specific_volume * (in_x * in_x + r.in_y * r.in_y),
             own = (magnitude(w.velocity_x) + sound) * in_x +
                   (magnitude(w.velocity_y) + sound) * r.in_y + (r.if_varying > 0 ? 0 : diffusive);
  return lesser(greater(own * r.per_fastest + r.if_varying, r.least * (in_x + r.in_y)),
                greater(of_column, r.of_row));
}

// The same for cell (i, j) alone.
INLINE real share_of_step_in_cell(const context *ctx, gas g, primitive w, int i, int j, real dt) {
  const step_rule rule =
      rule_of_steps(ctx, TERMS(ctx).viscosity, dt, reciprocal(length_in_patch(ctx, 1, j)));
  return share_of_own_step(rule, g, w, reciprocal(w.density),
                           reciprocal(length_in_patch(ctx, 0, i)));
}

#endif
