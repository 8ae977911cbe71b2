#include "diagnose.h"

#include <math.h>
#include <stdlib.h>

#include "state/quantities.h"

// In every cell of gas, for the state as it stands.
static bool is_finite_everywhere(flow_state *state, span code, double time, report *r) {
  storage *store = &state->storage;
  const quantity_reduction wanted = {code, REDUCE_SUM},
                           *on_device = device_array(store, &wanted, sizeof wanted);
  const size_t bytes = (size_t)store->context.patch.rows * sizeof(double);
  evaluation e = prepare_quantities(state);
  e.time = time;
  double *rows = allocate_or_fail(r, bytes, 1), *results = scratch_array(store, bytes), sum = 0;
  if (finish_and_agree(state, r)) {
    queue_reductions(state, &store->context.patch.planes, &e, on_device, 1, results);
    copy_bytes(store, rows, results, bytes);
    reduce_down_rows(state, &wanted, 1, rows, 1, &sum, r);
  }
  release_array(store, on_device);
  free(rows);
  return isfinite(sum);
}

bool check_gravity(flow_state *state, const problem *p, report *r) {
  for (int axis = 0; axis < 2 && is_clean(r); axis++)
    if (p->gravity[axis].text &&
        !is_finite_everywhere(state, p->gravity[axis].code, state->time, r))
      refuse(r, "gravity.%c is not finite at the centre of some cell", "xy"[axis]);
  return is_clean(r);
}

bool check_sources(flow_state *state, const problem *p, double time, report *r) {
  for (int v = 0; v < STATE_SIZE && is_clean(r); v++)
    if (p->sources[v].text && !is_finite_everywhere(state, p->sources[v].code, time, r))
      refuse(r, "sources.%s is not finite in some cell, at t = %.9g", field_names[v], time);
  return is_clean(r);
}

void explain_bad_source(flow_state *state, const problem *p, report *r) {
  if (check_sources(state, p, state->time, r))
    refuse(r, "at t = %.9g the sources are too stiff for any time step", state->time);
}
