#include "simulation.h"

#include "summarize.h"
#include "watch_movies.h"
#include "watch_snapshots.h"
#include "watcher_list.h"

static bool names_recordings(const config *c) {
  return c->output.probes.count + c->output.lines.count + c->output.movies.count > 0 ||
         c->output.names_history;
}

static bool show(flowinit_run *run, occasion now) {
  const double start = seconds_now();
  const bool good = show_watchers(run, now, &run->report);
  run->summary.output_seconds += seconds_now() - start;
  return good;
}

// A call that only advances ends the recording when it brings the flow to the config's end.
static occasion ending_of(const flowinit_run *run, double start_time) {
  const double end = run->config.problem.solver.end_time;
  if (run->watchers == every_watcher)
    return is_over(run) ? AT_END : AT_STOP;
  return start_time < end && run->state.time >= end ? AT_END : AT_PAUSE;
}

static bool run_loop(flowinit_run *run, const watcher *const *watchers) {
  const double start_time = run->state.time;
  run->watchers = watchers;
  run->request = FLOWINIT_GO_ON;
  run->summary.ran_out_of_time = run->is_recording = false;
  bool good = note_initial_totals(run) && show(run, AT_START);
  if (good) {
    while (good && !is_over(run) && run->request != FLOWINIT_STOP)
      good = step_toward(watchers_horizon(run), watchers_hooks(run), &run->stepper, &run->state,
                         &run->config.problem, &run->report) &&
             show(run, AFTER_STEPS);

    const occasion ending = good ? ending_of(run, start_time) : AT_FAILURE;
    if (ending == AT_STOP && !run->summary.ran_out_of_time)
      report_stop(&run->progress, &run->report);
    show(run, ending);
    run->is_recording = ending == AT_PAUSE && names_recordings(&run->config);
  }
  if (!finish_watchers(run) && run->report.status != FLOWINIT_STOPPED) {
    close_tables(run); // so that a further call opens them again, at their last whole rows
    run->is_recording = false;
  }
  return is_clean(&run->report);
}

static bool is_restart_at_its_end(const flowinit_run *run) {
  const snapshot_header *h = &run->restart.header;
  const int64_t max_steps = run->config.problem.solver.max_steps;
  return is_restart(run) &&
         (h->time >= run->end_time || (max_steps != UNSET && h->step >= max_steps)) &&
         (run->stage != RUN_INITIALIZED || run->state.revision == run->restart.revision);
}

static bool take_folder(flowinit_run *run) {
  const config *c = &run->config;
  report *r = &run->report;
  return (is_restart_at_its_end(run) && leave_series_untouched(&run->snapshots, c, &run->ranks,
                                                               &run->restart, &run->progress, r)) ||
         (is_clean(r) && open_series(&run->snapshots, c, &run->ranks, r));
}

// The folder is tried before any long computation.
static bool prepare_state(flowinit_run *run) {
  if (run->stage == RUN_INITIALIZED)
    return check_physical(&run->state, &run->report) && take_folder(run);
  return place_simulation(run) && take_folder(run) && initialize_simulation(run) &&
         (is_restart(run) || filter_simulation(run));
}

static void announce_start(const flowinit_run *run) {
  const config *c = &run->config;
  if (*run->restart.note)
    tell(&run->progress, "%s", run->restart.note);
  if (c->problem.mesh.nx == 1 && c->problem.mesh.ny >= 10000)
    tell(&run->progress, "this flow would run many times faster laid along x, with grid.ny = 1");
  if (!is_restart(run) && c->problem.filter.weights.count > 0 && c->problem.filter.passes == 0)
    tell(&run->progress, "filter.weights do nothing while filter.passes is 0");
  if (!is_restart(run) && c->problem.solver.scheme == SCHEME_WENO5 &&
      c->problem.initial.samples > 1)
    tell(&run->progress, "weno5 holds point values, so the means of initial.samples limit it to "
                         "second order in smooth flow");
  if (is_restart(run))
    tell(&run->progress,
         is_over(run) ? "%s, at time %.9g and step %lld, is already at the end; raise "
                        "solver.end_time or solver.max_steps to go on"
                      : "restarting from %s, at time %.9g and step %lld",
         run->restart.path, run->state.time, (long long)run->state.step);
  else if (c->problem.solver.max_steps > 0 && c->problem.solver.end_time == 0)
    tell(&run->progress, "taking no steps: solver.max_steps needs a solver.end_time above 0");
}

bool execute_simulation(flowinit_run *run) {
  run->began = seconds_now();
  run->end_time = run->config.problem.solver.end_time;
  if (prepare_state(run) &&
      (is_over(run) ||
       check_boundaries(&run->stepper, &run->state, &run->config.problem, &run->report))) {
    announce_start(run);
    if (run->snapshots.stage == SERIES_UNTOUCHED)
      make_missing_movies(run);
    else if (begin_output(run))
      run_loop(run, every_watcher);
  }
  run->ended = seconds_now();
  return is_clean(&run->report);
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

bool advance_simulation(flowinit_run *run, double time) {
  const config *c = &run->config;
  run->end_time = time;
  run->ended = 0;
  return check_frames_are_spaced(c, &run->report) && check_physical(&run->state, &run->report) &&
         (!names_recordings(c) || begin_output(run)) && run_loop(run, advance_watchers) &&
         (run->request != FLOWINIT_STOP || report_stop(&run->progress, &run->report));
}

bool end_recording(flowinit_run *run) {
  if (!run->is_recording)
    return true;
  run->is_recording = false;
  run->watchers = advance_watchers;
  show(run, AT_END);
  return finish_watchers(run);
}

bool write_snapshot_of_run(flowinit_run *run) {
  run->watchers = run->is_recording ? advance_watchers : NULL; // for them to sync their tables
  write_one_snapshot(run);
  run->watchers = NULL;
  return is_clean(&run->report);
}
