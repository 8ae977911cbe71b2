#include "initial_condition.h"

#include "diagnose.h"

void apply_initial_condition(flow_state *state, const config *c) {
  storage *store = &state->storage;
  const initial_condition whole = {c->initial.base, c->initial.tube, state->formulas,
                                   c->initial.regions.compiled, (int)c->initial.samples};
  if (whole.regions.count > 0 || (whole.base == BASE_SHOCK_TUBE && whole.samples > 1))
    store->backend->initialize(&store->device, &store->subdomain, &store->planes, &whole);
  else if (whole.base == BASE_SHOCK_TUBE)
    store->backend->init_shock_tube(&store->device, &store->subdomain, &store->planes, &whole.tube,
                                    c->compute.init_tile, false);
}

bool check_initial_condition(flow_state *state, const config *c, report *r) {
  reduction found;
  if (!reduce_state(state, &found, r))
    return false;
  if (found.bad_j >= 0)
    explain_bad_cell(c, found.bad_i, found.bad_j, r);
  return check_physical(state, r);
}
