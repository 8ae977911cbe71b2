// A saved flow has the state, the constants in force, and how far the movies and lines had come.
#include <stdlib.h>

#include "live.h"

static frame_schedule *copy_of_schedules(simulation *sim) {
  const frame_schedule *own = sim->scene.snapshots.schedules;
  const size_t bytes = (size_t)count_of_schedules(&sim->config.output) * sizeof *own;
  frame_schedule *copy = own ? allocate_or_fail(&sim->report, bytes, 1) : NULL;
  return copy ? memcpy(copy, own, bytes) : NULL;
}

bool save_flow(simulation *sim, int64_t *number) {
  flow_state *state = &sim->state;
  report *r = &sim->report;
  if (!check_physical(state, r))
    return false;
  saved_flow *saved = allocate_or_fail(r, 1, sizeof *saved);
  if (saved) {
    *saved = (saved_flow){sim->steering.saved,
                          ++sim->saved_flows,
                          copy_of_constants(sim),
                          copy_of_schedules(sim),
                          {state->time, state->step}};
    sim->steering.saved = saved;
  }
  if (all_agree(&sim->ranks, r) && saved && copy_state(state, &saved->state, r))
    *number = saved->number;
  else if (saved)
    forget_flow(sim, saved->number);
  return is_clean(r);
}

// The watchers start again, and cut their tables back as they do for a restart.
static bool rewind_output(simulation *sim, const saved_flow *saved) {
  scene *s = &sim->scene;
  if (s->snapshots.status < SERIES_READY)
    return true;
  close_tables(s);
  sim->restart.has_same_dataset = true; // its file is this run's by now
  s->branch_point = saved->branch_point;
  if (rewind_series(&s->snapshots, s->branch_point.time, saved->schedules, &sim->report) &&
      !sim->config.problem.solver.is_steady)
    advance_simulation(sim, (instant){sim->state.time, sim->state.step});
  s->branch_point = NEVER;
  return is_clean(&sim->report);
}

// The recordings now part from the past of each later flow where they were cut.
static void note_branch(steering *own, saved_flow *restored) {
  const instant cut = restored->branch_point;
  for (saved_flow *other = own->saved; other; other = other->next)
    other->branch_point = other->branch_point.step > cut.step ? cut : other->branch_point;
  restored->branch_point = (instant){restored->state.facts.time, restored->state.facts.step};
}

static saved_flow *find_saved_flow(simulation *sim, int64_t number) {
  saved_flow *saved = sim->steering.saved;
  int64_t firsts = number;
  share_from_first(&sim->ranks, &firsts, sizeof firsts);
  while (saved && saved->number != number)
    saved = saved->next;
  if (number != firsts)
    refuse(&sim->report, "the ranks restore different flows");
  else if (!saved)
    refuse(&sim->report, "this run has no such saved flow");
  else if (sim->config.output.movies.count > 0 &&
           saved->branch_point.step < saved->state.facts.step)
    refuse(&sim->report,
           "%s has lost the frames that led to this saved flow, since an earlier one was restored",
           sim->config.output.movies.items[0].key);
  return all_agree(&sim->ranks, &sim->report) ? saved : NULL;
}

bool restore_flow(simulation *sim, int64_t number) {
  saved_flow *saved = find_saved_flow(sim, number);
  if (!saved || !put_constants_in_force(sim, saved->constants) ||
      !return_to_copy(&sim->state, &saved->state, &sim->report))
    return false;
  sim->scene.found.settling = (settling){0};
  rewind_output(sim, saved);
  note_branch(&sim->steering, saved);
  return is_clean(&sim->report);
}
