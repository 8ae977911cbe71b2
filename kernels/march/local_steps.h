// A steady run need not keep one time in all cells, since its fluxes balance whatever the steps
// are. So each cell takes the step that its own sizes and signal speed allow, as a factor of the
// common one. There is one gas, with no gravity or sources.
#ifndef FLOWINIT_MARCH_LOCAL_STEPS_H
#define FLOWINIT_MARCH_LOCAL_STEPS_H

#include "march/reading.h"

// A faster neighbour may send in a shock, so a cell's speed counts as at least this share of the
// fastest.
#define LEAST_SHARE_OF_SPEED ((real)0.6)

VECTOR_ROUTINE void find_step_factors(march_view m, march_features f, const cell_row *row,
                                      lanes factors) {
  const patch *local = &m->ctx->patch;
  const real least_x = local->weights[0].IN_REAL, least_y = local->weights[1].IN_REAL,
             of_row = scales_above(m, 0).weight, in_y = least_y * of_row,
             per_fastest = m->dt * (real)(local->per_spacing / m->ctx->parameters.cfl),
             least = LEAST_SHARE_OF_SPEED / (least_x + least_y),
             diffusion = (real)m->ctx->parameters.transport.speed_times_density /
                         (least_x * least_x + least_y * least_y),
             if_varying = f.viscosity == VARYING ? 1 : 0; // when only its sizes can be relied on
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = primitive_at(&row->values.flow, n);
    const real in_x = least_x * m->columns.weight[n], volume = row->specific_volume[n],
               sound = square_root(sound_speed_squared(m->gas, w.pressure, volume)),
               own = (magnitude(w.velocity_x) + sound) * in_x +
                     (magnitude(w.velocity_y) + sound) * in_y +
                     (if_varying > 0 ? 0 : diffusion * volume * (in_x * in_x + in_y * in_y));
    factors[n] = reciprocal(lesser(greater(own * per_fastest + if_varying, least * (in_x + in_y)),
                                   greater(m->columns.weight[n], of_row)));
  }
}

#endif
