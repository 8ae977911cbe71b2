// The formulas are compiled again with the new values. All that follows from them is found as it is
// at the start, so a restart from a snapshot has the same bits.
#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "live.h"
#include "solver/kernels.h"
#include "solver/terms.h"
#include "state/formulas/stored_sides.h"

static size_t bytes_of_constants(const simulation *sim) {
  return (size_t)sim->config.constants.count * sizeof(double);
}

double *copy_of_constants(simulation *sim) {
  const int count = sim->config.constants.count;
  double *copy = allocate_or_fail(&sim->report, (size_t)count + 1, sizeof *copy);
  for (int n = 0; n < count && copy; n++)
    copy[n] = sim->steering.constants ? sim->steering.constants[n] : NAN;
  return copy;
}

static bool are_in_force(const simulation *sim, const double *values) {
  const double *own = sim->steering.constants;
  bool same = true;
  for (int n = 0; n < sim->config.constants.count; n++)
    same &= own && !isnan(own[n]) ? own[n] == values[n] : isnan(values[n]);
  return same;
}

static bool renew_state(simulation *sim, const config *before) {
  const config *now = &sim->config;
  flow_state *state = &sim->state;
  report *r = &sim->report;
  unsigned states_beyond = 0;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    states_beyond |= (unsigned)changes_state_beyond(before, now, s) << s;
  note_new_formulas(state, !has_same_forcing(before, now), states_beyond);
  if (states_beyond) // their gas is meant to change
    close_watcher(&sim->scene, &side_watcher);
  send_formulas(&state->terms, &state->storage, &before->problem, &now->problem, r);
  const bool has_other_sources = before->problem.terms.sourced != now->problem.terms.sourced;
  if (has_other_sources || !has_same_side_shapes(before, now))
    divide_sides(&state->storage, &now->problem, r);
  if (has_other_sources) // so that they are compiled side by side
    expect_kernels(&state->storage, &now->problem);
  if (!has_sources(&now->problem))
    note_source_speed(state, 0);
  if (!finish_and_agree(state, r) || !store_place_factors(state, &now->problem, r))
    return false;
  renew_stored_sides(&state->storage); // last, since nothing need wait for it
  return true;
}

bool put_constants_in_force(simulation *sim, const double *values) {
  steering *own = &sim->steering;
  report *r = &sim->report;
  if (are_in_force(sim, values))
    return true;
  if (!own->constants) {
    own->first = sim->config;
    own->constants = copy_of_constants(sim);
  }
  config next;
  read_with_constants(&next, &own->first, values, r);
  if (!all_agree(&sim->ranks, r) || !own->constants) {
    free_config(&next);
    return false;
  }
  const config before = sim->config;
  memcpy(own->constants, values, bytes_of_constants(sim));
  take_formulas(&sim->config, &next);
  sim->has_stale_text = true;
  if (!renew_state(sim, &before)) {
    sim->status = SIMULATION_CREATED;
    elaborate(r, "; the run must be initialized again");
  }
  free_config(&own->last);
  own->last = next;
  return is_clean(r);
}

bool set_constants(simulation *sim, const char *const *names, const double *values, size_t count) {
  report *r = &sim->report;
  double *all = copy_of_constants(sim);
  for (size_t n = 0; n < count && all && is_clean(r); n++) {
    const int which = names && names[n] && values
                          ? find_constant_to_set(&sim->config, names[n], values[n], r)
                          : (refuse(r, "an argument is NULL"), UNSET);
    if (which != UNSET)
      all[which] = values[n];
  }
  if (all_agree(&sim->ranks, r) && all &&
      !is_as_on_first_rank(&sim->ranks, hash_bytes(EMPTY_HASH, all, bytes_of_constants(sim))))
    refuse(r, "the ranks set different constants");
  if (all_agree(&sim->ranks, r) && all)
    put_constants_in_force(sim, all);
  free(all);
  return is_clean(r);
}
