// Snapshots: at the start, on multiples of `output.interval`, at the end, and to resume from.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "watcher.h"

typedef struct {
  double next_time;
  value_range *image_ranges; // over all snapshots so far; NULL before the first
} snapshot_watch;

static double next_snapshot_time(const output_context *c, double time) {
  const double interval = c->output->interval,
               end = c->problem->solver.is_steady ? INFINITY : c->problem->solver.end_time;
  if (!(interval < end))
    return end;
  const double rounding = fmax(1e-9 * interval, 4 * DBL_EPSILON * time);
  const double next = as_meant(interval * (floor((time + rounding) / interval) + 1));
  return next < end - rounding ? next : end;
}

// `latest` would look in another folder than a snapshot given by its path may lie in.
static const char *resume_argument(const scene *s) {
  return *s->restart->path ? s->snapshots.last_path : "latest";
}

bool begin_output(scene *s) {
  return s->member.has_no_folder || (open_series(&s->snapshots, s->report) &&
                                     begin_series(&s->snapshots, s->restart, s->report));
}

static bool take_images(scene *s, snapshot_watch *w, report *r) {
  const output_context *c = &s->context;
  const int count = c->output->images.count;
  if (!w->image_ranges) {
    w->image_ranges = allocate_or_fail(r, (size_t)count, sizeof *w->image_ranges);
    for (int n = 0; n < count && w->image_ranges; n++)
      w->image_ranges[n] = EMPTY_RANGE;
  }
  for (int n = 0; n < count && scene_agrees(s, r); n++)
    take_picture(&s->pictures, s->state, &c->output->images.items[n], FILE_IMAGE,
                 s->snapshots.next_number, &w->image_ranges[n], r);
  return scene_agrees(s, r);
}

// Images, frames and rows come first, so that a kill never leaves a snapshot without them.
static bool save(scene *s, snapshot_watch *w, save_mode mode, report *r) {
  snapshot_series *series = &s->snapshots;
  if (mode == SAVE_FOR_RESTART && can_restart_from_last(series, s->state))
    return flush_series(series, r);
  show_progress(s->context.progress, s->context.ranks, "output", 0);
  if (!take_images(s, w, r) || !show_watchers(s, BEFORE_SNAPSHOT, r))
    return false;
  flush_pictures(&s->pictures, r);
  return scene_agrees(s, r) && save_snapshot(series, s->state, mode, r);
}

// Steps land on these times even with output.snapshots off, so that it changes no bit.
static bool save_on_schedule(scene *s, snapshot_watch *w, report *r) {
  const bool is_saved = s->snapshots.saved_revision == s->state->revision;
  w->next_time = next_snapshot_time(&s->context, s->state->time);
  return !s->context.output->snapshots || is_saved ||
         save(s, w, is_over(s) ? SAVE_NOW : SAVE_IN_BACKGROUND, r);
}

static bool save_if_due(scene *s, snapshot_watch *w, report *r) {
  if (!poll_series(&s->snapshots, r))
    return false;
  // A member that is stopped starts again.
  if (s->request != FLOWINIT_GO_ON && !is_over(s) && !s->member.is_member &&
      !save(s, w, SAVE_FOR_RESTART, r))
    return false;
  if (s->request == FLOWINIT_SAVE && !is_over(s))
    tell(s->context.progress,
         "saved %s at step %lld, and going on; --restart %s would resume from it",
         s->snapshots.last_path, (long long)s->state->step, resume_argument(s));
  return (s->state->time < w->next_time && !is_over(s)) || save_on_schedule(s, w, r);
}

// Nothing is tried if it was a snapshot, a picture or the device that failed.
static void save_last_good_state(scene *s, snapshot_watch *w, report *outcome) {
  if (holds_on_any_rank(s->context.ranks,
                        s->member.has_no_folder || s->snapshots.status == SERIES_FAILED ||
                            !is_clean(&s->pictures.outcome) || *s->state->storage.device.failure))
    return;
  if (save(s, w, SAVE_FOR_RESTART, outcome))
    elaborate(s->report, "\nthe last good state is in %s", s->snapshots.last_path);
  else if (strcmp(outcome->message, s->report->message) != 0)
    elaborate(s->report, "\nnor could the last good state be saved: %s", outcome->message);
}

static void say_how_to_resume(scene *s) {
  const char *path = s->snapshots.last_path, *argument = resume_argument(s);
  if (s->found.ran_out_of_time)
    tell(s->context.progress,
         "solver.max_seconds have passed: saved %s; to resume, run the same command with --restart "
         "%s",
         path, argument);
  else
    elaborate(s->report, ", and saved %s\nto resume, run the same command with --restart %s", path,
              argument);
}

static bool check_images(const scene *s, const snapshot_watch *w, report *r) {
  for (int n = 0; n < s->context.output->images.count && w->image_ranges && is_first_rank(s); n++)
    check_was_shown(&s->context.output->images.items[n], w->image_ranges[n], r);
  return scene_agrees(s, r);
}

static void limit_horizon(const scene *s, const void *own, horizon *ahead) {
  const snapshot_watch *w = own;
  (void)s;
  ahead->land_on = fmin(ahead->land_on, w->next_time);
}

static bool observe(scene *s, void *own, event now, report *r) {
  snapshot_watch *w = own;
  switch (now) {
  case AT_START: return save_on_schedule(s, w, r);
  case AFTER_STEPS: return save_if_due(s, w, r);
  case AT_END: return check_images(s, w, r);
  case AT_STOP: say_how_to_resume(s); return true;
  case AT_FAILURE: save_last_good_state(s, w, r); return true;
  default: return true;
  }
}

static void close_snapshots(scene *s, void *own) {
  (void)s;
  free(((snapshot_watch *)own)->image_ranges);
}

const watcher snapshot_watcher = {sizeof(snapshot_watch), .is_wanted = is_executing,
                                  .observe = observe, .limit_horizon = limit_horizon,
                                  .close = close_snapshots};

bool write_one_snapshot(scene *s) {
  report *r = s->report;
  return check_physical(s->state, r) && begin_output(s) &&
         save(s, own_state(s, &snapshot_watcher), SAVE_NOW, r) && flush_series(&s->snapshots, r);
}
