// Checks a state that was made or set, and makes it ready for a step.
#include "state.h"

#include <math.h>

#include "state/margins/margins.h"

bool refuse_unphysical_cell(const storage *store, int i, int j, report *r) {
  return refuse(
      r,
      "cell (%d, %d) has no finite, positive density and pressure in %s precision: a "
      "value is out of range, or the pressure is lost beside the kinetic energy%s",
      i, j, store->value_size == sizeof(float) ? "single" : "double",
      store->context.parameters.mixture.gases + store->context.parameters.mixture.tracers > 1
          ? "; or a fraction is below 0, or a tracer is not finite"
          : "");
}

bool check_physical(flow_state *state, report *r) {
  reduction found;
  if (!isnan(state->signal_speed))
    return true;
  if (!reduce_state(state, &found, r))
    return false;
  if (found.bad_j >= 0)
    return refuse_unphysical_cell(&state->storage, found.bad_i, found.bad_j, r);
  if (state->storage.context.model.has_bodies)
    derive_planes(&state->storage, SOLID_CELLS);
  if (!renew_margins(state, r))
    return false;
  if (state->stepped_margins)
    found = reduce_planes(&state->storage, conserved_planes(state), state->stepped_margins,
                          state->ranks, state->row_reductions, r);
  if (state->stepped_margins && finish_and_agree(state, r) && found.bad_j >= 0)
    refuse_unphysical_cell(&state->storage, found.bad_i, found.bad_j, r);
  if (!is_clean(r))
    return false;
  state->signal_speed = found.signal_speed;
  if (state->has_new_edges)
    capture_edges(&state->edges, &state->storage, &state->table, &state->geometry, state->ranks, r);
  const bool may_have_failed = state->has_new_edges && state->geometry.grid.split_count > 0;
  state->has_new_edges = false;
  return !may_have_failed || all_agree(state->ranks, r);
}
