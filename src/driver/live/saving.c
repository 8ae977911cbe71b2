// Saving a flow, and going back to it with its output.
#include <stdlib.h>

#include "grid/grid.h"
#include "live.h"

static frame_schedule *copy_of_schedules(simulation *sim) {
  const frame_schedule *own = sim->scene.snapshots.schedules;
  const size_t bytes = (size_t)count_of_schedules(&sim->config.output) * sizeof *own;
  frame_schedule *copy = own ? allocate_or_fail(&sim->report, bytes, 1) : NULL;
  return copy ? memcpy(copy, own, bytes) : NULL;
}

static void describe_flow(simulation *sim, saved_flow *saved) {
  const scene *s = &sim->scene;
  const instant now = {sim->state.time, sim->state.step};
  const int first_number = is_restart(sim) ? sim->restart.header.number + 1 : 0;
  saved->number = ++sim->saved_flows;
  saved->constants = copy_of_constants(sim);
  saved->schedules = copy_of_schedules(sim);
  saved->branch_point = s->branch_point.step < now.step ? s->branch_point : now;
  saved->snapshots = s->snapshots.status >= SERIES_READY ? s->snapshots.next_number : first_number;
  saved->revision = sim->state.revision;
  saved->initial = s->found.initial;
  saved->steps = sim->stepper.steps;
  saved->repairs = sim->stepper.corrections.cells;
  saved->recoveries = sim->stepper.recoveries;
  saved->seconds = sim->stepper.seconds;
  memcpy(saved->warning, s->found.warning, sizeof saved->warning);
}

static void restore_findings(simulation *sim, const saved_flow *saved) {
  findings *found = &sim->scene.found;
  found->initial = saved->initial;
  found->settling = (settling){0};
  sim->stepper.steps = saved->steps;
  sim->stepper.corrections.cells = saved->repairs;
  sim->stepper.recoveries = saved->recoveries;
  sim->stepper.seconds = saved->seconds;
  memcpy(found->warning, saved->warning, sizeof saved->warning);
  close_watcher(&sim->scene, &side_watcher);
}

bool save_flow(simulation *sim, int64_t *number) {
  flow_state *state = &sim->state;
  report *r = &sim->report;
  if (!check_physical(state, r))
    return false;
  saved_flow *saved = allocate_or_fail(r, 1, sizeof *saved);
  if (saved) {
    describe_flow(sim, saved);
    saved->next = sim->steering.saved;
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
  const bool has_recorded = s->branch_point.step >= 0, had_recorded = saved->branch_point.step >= 0;
  const double time = saved->state.facts.time;
  if (s->snapshots.status < SERIES_READY)
    return true;
  close_tables(s);
  sim->restart.has_same_dataset = true; // its file is this run's by now
  s->branch_point = saved->branch_point;
  if (rewind_series(&s->snapshots, time, saved->snapshots, saved->schedules, &sim->report) &&
      has_recorded && !sim->config.problem.solver.is_steady)
    reopen_recordings(sim);
  if (had_recorded)
    return is_clean(&sim->report);
  // Its first rows are still to come, and must show any state that is set before then.
  close_tables(s);
  sim->is_recording = false;
  s->branch_point = BEFORE_ALL;
  return is_clean(&sim->report) &&
         rewind_series(&s->snapshots, time, saved->snapshots, NULL, &sim->report);
}

// The output now parts from the past of each later flow where it was cut.
static void note_branch(simulation *sim, saved_flow *restored) {
  const instant cut = restored->branch_point;
  for (saved_flow *other = sim->steering.saved; other; other = other->next) {
    const bool is_later = other->branch_point.step > cut.step;
    other->is_cut_off |= is_later && other->state.facts.step > 0;
    other->branch_point = is_later ? cut : other->branch_point;
    other->snapshots = least_int(other->snapshots, restored->snapshots);
  }
  if (cut.step >= 0)
    restored->branch_point = (instant){sim->state.time, sim->state.step};
  restored->revision = sim->state.revision;
}

static saved_flow *find_saved_flow(simulation *sim, int64_t number) {
  const output_settings *output = &sim->config.output;
  saved_flow *saved = sim->steering.saved;
  while (saved && saved->number != number)
    saved = saved->next;
  if (!is_as_on_first_rank(&sim->ranks, (uint64_t)number))
    refuse(&sim->report, "the ranks restore different flows");
  else if (!saved)
    refuse(&sim->report, "this run has no such saved flow");
  else if (saved->is_cut_off && (output->movies.count > 0 || output->dataset.is_given))
    refuse(&sim->report,
           "%s has lost the frames that led to this saved flow, since an earlier one was restored",
           output->movies.count > 0 ? output->movies.items[0].key : "output.dataset");
  return all_agree(&sim->ranks, &sim->report) ? saved : NULL;
}

bool restore_flow(simulation *sim, int64_t number) {
  saved_flow *saved = find_saved_flow(sim, number);
  if (!saved || !put_constants_in_force(sim, saved->constants) ||
      !return_to_copy(&sim->state, &saved->state, &sim->report))
    return false;
  restore_findings(sim, saved);
  rewind_output(sim, saved);
  note_branch(sim, saved);
  return is_clean(&sim->report);
}
