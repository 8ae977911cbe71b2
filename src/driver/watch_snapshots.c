#include "watch_snapshots.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "schedules.h"

// 3 x 0.1 is taken as 0.3, as it was meant.
static double multiple_of(double interval, double count) {
  const double product = interval * count;
  char digits[32];
  snprintf(digits, sizeof digits, "%.15g", product);
  const double shorter = strtod(digits, NULL);
  return fabs(shorter - product) <= DBL_EPSILON * product ? shorter : product;
}

static double next_snapshot_time(const config *c, double time) {
  const double interval = c->output.interval, end = c->problem.solver.end_time;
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

bool begin_output(flowinit_run *run) {
  return open_series(&run->snapshots, &run->config, &run->ranks, &run->report) &&
         begin_series(&run->snapshots, &run->restart, &run->progress, &run->report);
}

static bool take_images(flowinit_run *run, report *r) {
  const config *c = &run->config;
  const int count = c->output.images.count;
  if (!run->image_ranges) {
    run->image_ranges = allocate_or_fail(r, (size_t)count, sizeof *run->image_ranges);
    for (int n = 0; n < count && run->image_ranges; n++)
      run->image_ranges[n] = (value_range){INFINITY, -INFINITY};
  }
  for (int n = 0; n < count && all_agree(&run->ranks, r); n++)
    take_picture(&run->pictures, &run->state, c, &c->output.images.items[n], FILE_IMAGE,
                 run->snapshots.next_number, &run->image_ranges[n], &run->progress, r);
  return all_agree(&run->ranks, r);
}

// Images, frames and rows come first, so that a kill never leaves a snapshot without them.
static bool save(flowinit_run *run, save_mode mode, report *r) {
  snapshot_series *series = &run->snapshots;
  if (mode == SAVE_FOR_RESTART && can_restart_from_last(series, &run->state))
    return flush_series(series, r);
  show_progress(&run->progress, &run->ranks, "output", 0);
  if (!take_images(run, r) || (run->watchers && !show_watchers(run, BEFORE_SNAPSHOT, r)))
    return false;
  flush_pictures(&run->pictures, &run->progress, r);
  series->schedules = run->schedules;
  series->schedule_count = run->schedules ? schedule_count(&run->config) : 0;
  return all_agree(&run->ranks, r) && save_snapshot(series, &run->state, mode, r);
}

// Steps land on these times even with output.snapshots off, so that it changes no bit.
static bool save_on_schedule(flowinit_run *run, report *r) {
  const bool is_saved = run->snapshots.saved_revision == run->state.revision;
  run->next_snapshot_time = next_snapshot_time(&run->config, run->state.time);
  return !run->config.output.snapshots || is_saved ||
         save(run, is_over(run) ? SAVE_NOW : SAVE_IN_BACKGROUND, r);
}

static bool save_if_due(flowinit_run *run, report *r) {
  if (!poll_series(&run->snapshots, r))
    return false;
  if (run->request != FLOWINIT_GO_ON && !is_over(run) && !save(run, SAVE_FOR_RESTART, r))
    return false;
  if (run->request == FLOWINIT_SAVE && !is_over(run))
    tell(&run->progress, "saved %s at step %lld, and going on; --restart %s would resume from it",
         run->snapshots.last_path, (long long)run->state.step, resume_argument(run));
  return (run->state.time < run->next_snapshot_time && !is_over(run)) || save_on_schedule(run, r);
}

// Nothing is tried if it was a snapshot, a picture or the device that failed.
static void save_last_good_state(flowinit_run *run, report *outcome) {
  double cannot = run->snapshots.stage == SERIES_FAILED || !is_clean(&run->pictures.outcome) ||
                  *run->state.storage.device.failure;
  share_maximum(&run->ranks, &cannot, 1);
  if (cannot > 0)
    return;
  if (save(run, SAVE_FOR_RESTART, outcome))
    elaborate(&run->report, "\nthe last good state is in %s", run->snapshots.last_path);
  else if (strcmp(outcome->message, run->report.message) != 0)
    elaborate(&run->report, "\nnor could the last good state be saved: %s", outcome->message);
}

static void say_how_to_resume(flowinit_run *run) {
  const char *path = run->snapshots.last_path, *argument = resume_argument(run);
  if (run->summary.ran_out_of_time)
    tell(&run->progress,
         "solver.max_seconds have passed: saved %s; to resume, run the same command with --restart "
         "%s",
         path, argument);
  else
    elaborate(&run->report, ", and saved %s\nto resume, run the same command with --restart %s",
              path, argument);
}

static bool check_images(const flowinit_run *run, report *r) {
  for (int n = 0; n < run->config.output.images.count && run->image_ranges && run->ranks.rank == 0;
       n++)
    check_was_shown(&run->config.output.images.items[n], run->image_ranges[n], r);
  return all_agree(&run->ranks, r);
}

static void limit_horizon(const flowinit_run *run, horizon *ahead) {
  ahead->land_on = fmin(ahead->land_on, run->next_snapshot_time);
}

static bool observe(flowinit_run *run, occasion now, report *r) {
  switch (now) {
  case AT_START: return save_on_schedule(run, r);
  case AFTER_STEPS: return save_if_due(run, r);
  case AT_END: return check_images(run, r);
  case AT_STOP: say_how_to_resume(run); return true;
  case AT_FAILURE: save_last_good_state(run, r); return true;
  default: return true;
  }
}

static void finish(flowinit_run *run, report *r) { flush_series(&run->snapshots, r); }

static void close_snapshots(flowinit_run *run) {
  close_series(&run->snapshots);
  close_picture_queue(&run->pictures, &run->state);
  free(run->image_ranges);
  run->image_ranges = NULL;
}

const watcher snapshot_watcher = {limit_horizon, NULL, finish, close_snapshots, observe};

bool write_one_snapshot(flowinit_run *run) {
  report *r = &run->report;
  return check_physical(&run->state, r) && begin_output(run) && save(run, SAVE_NOW, r) &&
         flush_series(&run->snapshots, r);
}
