// The whole run, from an empty device to the last snapshot.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "run.h"

// 3 x 0.1 is taken as 0.3, as it was meant.
static double multiple_of(double interval, double count) {
  const double product = interval * count;
  char digits[32];
  snprintf(digits, sizeof digits, "%.15g", product);
  const double shorter = strtod(digits, NULL);
  return fabs(shorter - product) <= DBL_EPSILON * product ? shorter : product;
}

static double next_snapshot_time(const config *c, double time) {
  const double interval = c->output.interval, end = c->solver.end_time;
  if (!(interval < end))
    return end;
  const double rounding = fmax(1e-9 * interval, 4 * DBL_EPSILON * time);
  const double next = multiple_of(interval, floor((time + rounding) / interval) + 1);
  return next < end - rounding ? next : end;
}

static bool is_over(const flowinit_run *run) {
  return run->time >= run->config.solver.end_time || !has_steps_left(run);
}

// Whatever went wrong, the planes hold the last good state. A failed write or device leaves it be.
static bool save_after_failure(flowinit_run *run) {
  double cannot = run->writer.has_failed || *run->fields.device.failure;
  share_maximum(&run->ranks, &cannot, 1);
  if (cannot > 0)
    return false;
  const report cause = run->report;
  run->report.status = FLOWINIT_OK;
  const bool saved = save_snapshot(run, SAVE_FOR_RESTART);
  const report outcome = run->report;
  run->report = cause;
  elaborate(&run->report,
            saved ? "\nthe last good state is in %s"
                  : "\nnor could the last good state be saved: %s",
            saved ? run->writer.last_path : outcome.message);
  return false;
}

// `latest` would look in another folder than a snapshot given by its path may lie in.
static const char *resume_from(const flowinit_run *run) {
  return *run->restart_path ? run->writer.last_path : "latest";
}

static bool step_to_the_end(flowinit_run *run) {
  while (!is_over(run)) {
    const double target = next_snapshot_time(&run->config, run->time);
    flowinit_request request;
    if (!advance_state(run, target, &request))
      return save_after_failure(run);
    if (is_over(run))
      return save_snapshot(run, SAVE_NOW);
    if (!save_snapshot(run, request == FLOWINIT_GO_ON ? SAVE_IN_BACKGROUND : SAVE_FOR_RESTART))
      return false;
    if (request == FLOWINIT_STOP) {
      if (!survey_state(run))
        return false;
      stop_run(run);
      elaborate(&run->report, ", and saved %s\nto resume, run the same command with --restart %s",
                run->writer.last_path, resume_from(run));
      return false;
    }
    if (request == FLOWINIT_SAVE)
      tell(run, "saved %s at step %lld, and going on; --restart %s would resume from it",
           run->writer.last_path, (long long)run->step, resume_from(run));
  }
  return true;
}

static bool prepare_state(flowinit_run *run) {
  if (run->has_state)
    return open_writer(run);
  release_run(run);
  return open_run_device(run) && open_writer(run) && allocate_run(run) && initialize_state(run) &&
         (*run->restart_path || filter_state(run));
}

bool execute_run(flowinit_run *run) {
  bool good =
      prepare_state(run) && (is_over(run) || check_boundary_states(run)) && claim_output(run);
  if (good && *run->restart_path)
    tell(run,
         is_over(run) ? "%s, at time %.9g and step %lld, is already at the end; raise "
                        "solver.end_time or solver.max_steps to go on"
                      : "restarting from %s, at time %.9g and step %lld",
         run->restart_path, run->time, (long long)run->step);
  else if (good && run->config.solver.max_steps > 0 && run->config.solver.end_time == 0)
    tell(run, "taking no steps: solver.max_steps needs a solver.end_time above 0");
  good = good &&
         (run->writer.saved_step == run->step ||
          save_snapshot(run, is_over(run) ? SAVE_NOW : SAVE_IN_BACKGROUND)) &&
         step_to_the_end(run) && survey_state(run) && measure_errors(run);
  good = flush_writer(run) && good;
  run->total_seconds = seconds_now() - run->started;
  return good;
}
