#include "watch_snapshots.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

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

// `latest` would look in another folder than a snapshot given by its path may lie in.
static const char *resume_argument(const flowinit_run *run) {
  return is_restart(run) ? run->snapshots.last_path : "latest";
}

static bool begin(flowinit_run *run) {
  return open_series(&run->snapshots, &run->config, &run->ranks, &run->report) &&
         begin_series(&run->snapshots, &run->restart, &run->progress, &run->report);
}

static bool save(flowinit_run *run, save_mode mode, report *r) {
  run->next_snapshot_time = next_snapshot_time(&run->config, run->state.time);
  show_progress(&run->progress, &run->ranks, "output", 0);
  return save_snapshot(&run->snapshots, &run->state, mode, r);
}

static bool save_at_start(flowinit_run *run) {
  run->next_snapshot_time = next_snapshot_time(&run->config, run->state.time);
  return begin(run) && (run->snapshots.saved_revision == run->state.revision ||
                        save(run, is_over(run) ? SAVE_NOW : SAVE_IN_BACKGROUND, &run->report));
}

static bool save_if_due(flowinit_run *run) {
  report *r = &run->report;
  if (!poll_series(&run->snapshots, r))
    return false;
  if (is_over(run))
    return save(run, SAVE_NOW, r);
  if (run->request == FLOWINIT_GO_ON)
    return run->state.time < run->next_snapshot_time || save(run, SAVE_IN_BACKGROUND, r);
  if (!save(run, SAVE_FOR_RESTART, r))
    return false;
  if (run->request == FLOWINIT_SAVE)
    tell(&run->progress, "saved %s at step %lld, and going on; --restart %s would resume from it",
         run->snapshots.last_path, (long long)run->state.step, resume_argument(run));
  return true;
}

// Nothing is tried if it was a write or the device that failed.
static void save_last_good_state(flowinit_run *run) {
  double cannot = run->snapshots.stage == SERIES_FAILED || *run->state.storage.device.failure;
  share_maximum(&run->ranks, &cannot, 1);
  report outcome = {0};
  if (cannot > 0)
    return;
  if (save(run, SAVE_FOR_RESTART, &outcome))
    elaborate(&run->report, "\nthe last good state is in %s", run->snapshots.last_path);
  else
    elaborate(&run->report, "\nnor could the last good state be saved: %s", outcome.message);
}

static double next_due(const flowinit_run *run) { return run->next_snapshot_time; }

static bool observe(flowinit_run *run, occasion now) {
  if (now == AT_STOP && run->summary.ran_out_of_time)
    tell(&run->progress,
         "solver.max_seconds have passed: saved %s; to resume, run the same command with --restart "
         "%s",
         run->snapshots.last_path, resume_argument(run));
  else if (now == AT_STOP)
    elaborate(&run->report, ", and saved %s\nto resume, run the same command with --restart %s",
              run->snapshots.last_path, resume_argument(run));
  if (now == AT_FAILURE)
    save_last_good_state(run);
  return now == AT_START ? save_at_start(run) : now != AFTER_STEPS || save_if_due(run);
}

static bool finish(flowinit_run *run) { return flush_series(&run->snapshots, &run->report); }

const watcher snapshot_watcher = {next_due, observe, finish};

bool write_one_snapshot(flowinit_run *run) {
  return check_physical(&run->state, &run->report) && begin(run) &&
         save(run, SAVE_NOW, &run->report) && finish(run);
}
