// A whole run. Only the driver and the API see it; all below them get just what they use.
//
// A function that takes a run and returns bool is collective: every rank gets the same answer, and
// the same report.
#ifndef FLOWINIT_RUN_H
#define FLOWINIT_RUN_H

#include "output/picture_queue.h"
#include "output/summary.h"
#include "solver/stepper.h"
#include "stored_run.h"

typedef enum {
  RUN_REFUSED, // by flowinit_create
  RUN_CREATED,
  RUN_INITIALIZED // it has fields
} run_stage;

struct flowinit_run {
  run_stage stage;
  config config;
  report report;
  ranks ranks;
  progress progress;
  flowinit_request request; // the observer's latest answer
  char *description;
  double sampled_cells; // that flowinit_check looked at, if they were not all; otherwise 0

  char file_note[2 * PATH_MAX]; // what `initial.file` lacks, or how it is resampled
  restart_point restart;
  char restart_folder[PATH_MAX];
  stored_run stored; // to draw from

  flow_state state;
  stepper stepper;
  double start_time, end_time; // of the flow: as it was initialized, and where the loop ends

  // The watchers of the loop, in order and ending in NULL; and what each keeps, once it has
  // started.
  const struct watcher *const *watchers;
  bool is_recording; // they have paused, and have their movies and diagrams still to make
  struct probe_watch *probes;
  struct history_watch *history;
  struct line_watch *lines;
  frame_schedule *schedules; // of the movies, and then of the lines
  value_range *image_ranges; // over all snapshots so far
  picture_queue pictures;
  snapshot_series snapshots;
  double next_snapshot_time;
  error_report errors;
  uint64_t profile_revision; // of the state in the profile's file

  run_summary summary;
  // On the wall clock. The last two are of flowinit_execute; `ended` is 0 unless that came last.
  double created, began, ended;
};

static inline bool is_restart(const flowinit_run *run) { return *run->restart.path != '\0'; }

static inline bool is_over(const flowinit_run *run) {
  return run->state.time >= run->end_time || !has_steps_left(&run->state, &run->config.problem);
}

#endif
