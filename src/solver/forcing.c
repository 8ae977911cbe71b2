// Names the formula of gravity, a source or a viscosity that is at fault.
#include <math.h>
#include <stdlib.h>

#include "scheme/sources.h"
#include "state/quantities.h"
#include "terms.h"

// In every cell of gas, for the state as it stands.
static bool is_finite_everywhere(flow_state *state, span code, report *r) {
  storage *store = &state->storage;
  const quantity_reduction wanted = {code, REDUCE_SUM},
                           *on_device = device_array(store, &wanted, sizeof wanted);
  const size_t bytes = (size_t)store->context.patch.rows * sizeof(double);
  const evaluation e = prepare_quantities(state);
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
    if (p->gravity[axis].text && !is_finite_everywhere(state, p->gravity[axis].code, r))
      refuse(r, "gravity.%c is not finite at the centre of some cell", "xy"[axis]);
  return is_clean(r);
}

static term_faults inspect(flow_state *state, const planes *p) {
  storage *store = &state->storage;
  // The factors are those of a step so short that its middle is the next time after this one.
  const double speed = 0x1p50 * store->context.patch.spacing / fmax(state->time, DOUBLE_TINY);
  struct {
    step_clock clock;
    term_faults found;
  } own = {{state->time, fmin(speed, DBL_MAX)}}, *on_device = device_array(store, &own, sizeof own);
  context ctx = store->context;
  ctx.patch.planes = *p;
  if (on_device) {
    ctx.patch.clock = &on_device->clock;
    store_timed_factors(state, &ctx);
    launch_with(store, &ctx, JOB(inspect_terms, all_cells(&ctx.patch), &on_device->found));
    copy_bytes(store, &own, on_device, sizeof own);
  }
  release_array(store, on_device);
  share_maximum(state->ranks, (double *)&own.found, sizeof own.found / sizeof(double));
  return own.found;
}

bool check_viscosity(flow_state *state, const problem *p, const planes *fields, report *r) {
  if (!p->terms.has_viscosity_formula)
    return true;
  const term_faults found = inspect(state, fields);
  for (int k = 0; k < p->mixture.gases && is_clean(r); k++)
    if (found.has_bad_viscosity[k] > 0)
      refuse(r, "%s.viscosity is negative or not finite in some cell, at t = %.9g",
             p->gases.count > 0 ? p->gases.items[k].key : "gas", state->time);
  return finish_and_agree(state, r);
}

// Returns the stiffest, which is refused if it is not finite.
static int worst_source(flow_state *state, const problem *p, report *r) {
  const term_faults found = inspect(state, conserved_planes(state));
  int worst = __builtin_ctz((unsigned)p->terms.sourced);
  for (int v = 0; v < CONSERVED_VALUES; v++)
    worst = found.stiffness[v] > found.stiffness[worst] ? v : worst;
  if (finish_and_agree(state, r) && isinf(found.stiffness[worst]))
    refuse(r, "sources.%s is not finite in some cell, at t = %.9g", name_of_source(p, worst),
           state->time);
  return worst;
}

bool check_sources(flow_state *state, const problem *p, report *r) {
  if (has_sources(p))
    worst_source(state, p, r);
  return is_clean(r);
}

bool blame_sources(flow_state *state, const problem *p, report *r) {
  const int worst = worst_source(state, p, r);
  if (is_clean(r))
    refuse(r,
           "at t = %.9g the sources are too stiff for any time step, or drain the gas of its mass "
           "or pressure, sources.%s most of all",
           state->time, name_of_source(p, worst));
  r->status = FLOWINIT_FAILED;
  return false;
}
