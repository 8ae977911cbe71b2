// The loop: step until a watcher is due, and let them look.
#include <math.h>

#include "steady/steady_run.h"

static bool names_recordings(const config *c) {
  return c->output.probes.count + c->output.lines.count + c->output.movies.count > 0 ||
         c->output.names_history || c->output.dataset.is_given;
}

static bool show(scene *s, event now) {
  const double start = seconds_now();
  const bool good = show_watchers(s, now, s->report);
  s->found.output_seconds += seconds_now() - start;
  return good;
}

// A call that only advances ends the recording when it brings the flow to the config's end.
static event ending_of(const scene *s) {
  const double end = s->context.problem->solver.end_time;
  if (is_executing(s))
    return is_over(s) ? AT_END : AT_STOP;
  return s->loop_start.time < end && s->state->time >= end ? AT_END : AT_PAUSE;
}

// The initial totals are those of the fields as they stand until a step is taken.
static bool note_initial_totals(scene *s) {
  return s->stepper->steps > 0 || reduce_state(s->state, &s->found.initial, s->report);
}

static bool run_loop(simulation *sim, loop_kind kind) {
  scene *s = &sim->scene;
  s->loop_start = (instant){sim->state.time, sim->state.step};
  s->loop = kind;
  s->found.ran_out_of_time = sim->is_recording = false;
  bool good = note_initial_totals(s) && show(s, AT_START);
  s->branch_point = NEVER;
  if (good && s->request == FLOWINIT_STOP) // on a coarser grid, and a snapshot is due
    good = show(s, AFTER_STEPS);
  if (good) {
    while (good && !is_over(s) && s->request != FLOWINIT_STOP)
      good = step_toward(watchers_horizon(s), watchers_hooks(s), &sim->stepper, &sim->state,
                         &sim->config.problem, &sim->report) &&
             show(s, AFTER_STEPS);
    const event ending = good ? ending_of(s) : AT_FAILURE;
    if (ending == AT_STOP && !s->found.ran_out_of_time)
      report_stop(&sim->progress, &sim->report);
    show(s, ending);
    sim->is_recording = ending == AT_PAUSE && names_recordings(&sim->config);
  }
  if (!end_loop(s) && sim->report.status != FLOWINIT_STOPPED) {
    close_tables(s); // so that a further call opens them again, at their last whole rows
    sim->is_recording = false;
  }
  return is_clean(&sim->report);
}

static bool is_restart_at_its_end(const simulation *sim) {
  const snapshot_header *h = &sim->restart.header;
  const int64_t max_steps = sim->config.problem.solver.max_steps;
  return is_restart(sim) &&
         (h->time >= sim->scene.end.time || (max_steps != UNSET && h->step >= max_steps)) &&
         (sim->status != SIMULATION_INITIALIZED || sim->state.revision == sim->restart.revision);
}

static bool take_folder(simulation *sim) {
  snapshot_series *series = &sim->scene.snapshots;
  report *r = &sim->report;
  return sim->scene.member.has_no_folder ||
         (is_restart_at_its_end(sim) && leave_series_untouched(series, &sim->restart, r)) ||
         (is_clean(r) && open_series(series, r));
}

// The folder is tried before any long computation.
static bool prepare_state(simulation *sim) {
  if (sim->status == SIMULATION_INITIALIZED)
    return check_physical(&sim->state, &sim->report) && take_folder(sim);
  return place_simulation(sim) && take_folder(sim) && initialize_simulation(sim) &&
         (is_restart(sim) || filter_simulation(sim));
}

static void announce_start(simulation *sim) {
  const problem *p = &sim->config.problem;
  if (has_unsaved_maps(p, &sim->config.output))
    add_warning(&sim->scene, "output.maps are saved nowhere; set output.snapshots = true, or show "
                             "them in output.dataset");
  if (p->mesh.nx == 1 && p->mesh.ny >= 10000)
    tell(&sim->progress, "this flow would run many times faster laid along x, with grid.ny = 1");
  if (!is_restart(sim) && p->filter.weights.count > 0 && p->filter.passes == 0)
    tell(&sim->progress, "filter.weights do nothing while filter.passes is 0");
  if (!is_restart(sim) && p->solver.scheme == SCHEME_WENO5 && p->initial.samples > 1)
    tell(&sim->progress, "weno5 holds point values, so the means of initial.samples limit it to "
                         "second order in smooth flow");
  if (is_restart(sim))
    tell(&sim->progress,
         is_over(&sim->scene) ? "%s, at time %.9g and step %lld, is already at the end; raise "
                                "solver.end_time or solver.max_steps to go on"
                              : "restarting from %s, at time %.9g and step %lld",
         sim->restart.path, sim->state.time, (long long)sim->state.step);
  else if (p->solver.max_steps > 0 && p->solver.end_time == 0 && !p->solver.is_steady)
    tell(&sim->progress, "taking no steps: solver.max_steps needs a solver.end_time above 0");
}

bool execute_simulation(simulation *sim) {
  const problem *p = &sim->config.problem;
  sim->scene.began = seconds_now();
  sim->scene.end = (instant){p->solver.is_steady ? INFINITY : p->solver.end_time, NEVER.step};
  refresh_stored_config(sim);
  sim->scene.request = FLOWINIT_GO_ON;
  if (prepare_state(sim) &&
      (is_over(&sim->scene) || check_boundaries(&sim->stepper, &sim->state, p, &sim->report)) &&
      prepare_steady(sim)) {
    announce_start(sim);
    if (sim->scene.snapshots.status == SERIES_UNTOUCHED)
      make_missing_movies(&sim->scene);
    else if (begin_output(&sim->scene) && run_loop(sim, EXECUTING))
      fail_unless_settled(sim);
  }
  discard_coarser(detach_coarser(sim));
  sim->ended = seconds_now();
  return is_clean(&sim->report);
}

static bool check_frames_are_spaced(const config *c, report *r) {
  const char *key = c->output.movies.count > 0  ? c->output.movies.items[0].key
                    : c->output.lines.count > 0 ? c->output.lines.items[0].key
                                                : NULL;
  return !key || c->problem.solver.end_time > 0 ||
         refuse(r,
                "%s spaces its frames from 0 to solver.end_time, which the config does not give; "
                "set it to the time that the flow will be advanced to",
                key);
}

bool advance_simulation(simulation *sim, instant end) {
  const config *c = &sim->config;
  sim->scene.end = end;
  sim->ended = 0;
  sim->scene.request = FLOWINIT_GO_ON;
  if (c->problem.solver.is_steady)
    return refuse(
        &sim->report,
        "a flow with solver.steady has no time to advance to; run it whole, or set that to false");
  if (c->output.dataset.is_given && sim->scene.snapshots.status < SERIES_READY)
    refresh_stored_config(sim);
  return check_frames_are_spaced(c, &sim->report) && check_physical(&sim->state, &sim->report) &&
         (!names_recordings(c) || begin_output(&sim->scene)) && run_loop(sim, ADVANCING) &&
         (sim->scene.request != FLOWINIT_STOP || report_stop(&sim->progress, &sim->report));
}

bool reopen_recordings(simulation *sim) {
  sim->scene.end = (instant){sim->state.time, sim->state.step};
  sim->scene.request = FLOWINIT_GO_ON;
  return run_loop(sim, ADVANCING);
}

bool end_recording(simulation *sim) {
  if (!sim->is_recording)
    return true;
  sim->is_recording = false;
  sim->scene.loop = ADVANCING;
  show(&sim->scene, AT_END);
  return end_loop(&sim->scene);
}

bool write_snapshot_now(simulation *sim) {
  sim->scene.loop = sim->is_recording ? ADVANCING : NO_LOOP; // for the watchers to sync tables
  refresh_stored_config(sim);
  write_one_snapshot(&sim->scene);
  sim->scene.loop = NO_LOOP;
  for (saved_flow *saved = sim->steering.saved; saved; saved = saved->next)
    if (saved->revision == sim->state.revision)
      saved->snapshots = sim->scene.snapshots.next_number;
  return is_clean(&sim->report);
}
