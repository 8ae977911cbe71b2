// A whole run. Only the driver and the API see it; all below them get just what they use.
//
// A function that takes a run and returns bool is collective: every rank gets the same answer, and
// the same report.
#ifndef FLOWINIT_DRIVER_SIMULATION_H
#define FLOWINIT_DRIVER_SIMULATION_H

#include "output/aside_folders.h"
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
  followed_file start_file; // the restart snapshot, or else `initial.file`
  stored_run stored;        // to draw from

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

// create.c. From sources to a checked config, and the snapshot to restart from.
bool create_simulation(flowinit_run *, const flowinit_source *, size_t count);
void destroy_simulation(flowinit_run *);

// restart.c. Finding the snapshot to restart from, and whether the config continues that snapshot's
// run.

// Reads the config too: with no file or text among the sources, it is the snapshot's own.
// `wanted` is a path, or "latest". This is not collective.
bool read_restart(flowinit_run *, const char *wanted, const flowinit_source *, size_t count);

// initialize.c. Gives a run its fields, from the config's `initial` or from the restart snapshot.

// Gives back the device and the output folder: what follows is a new run of the same config.
void reset_simulation(flowinit_run *);

// Points the run at the file that it starts from, which its own output may have set aside since.
void follow_start_file(flowinit_run *);

// Resets the run, and opens its device. This is quick, and refuses a grid that does not fit.
bool place_simulation(flowinit_run *);

// After place_simulation.
bool initialize_simulation(flowinit_run *);

bool filter_simulation(flowinit_run *);

// execute.c. The run's loop.

// The whole run, from an empty device or the fields as they stand, to the last snapshot.
bool execute_simulation(flowinit_run *);

// The same loop until `time`, with no output but the recordings that the config names.
bool advance_simulation(flowinit_run *, double time);

// Makes the movies and diagrams of a recording that advance_simulation has left unfinished.
bool end_recording(flowinit_run *);

bool write_snapshot_of_run(flowinit_run *);

// check.c. Finds what would stop a run before its first step, without allocating its grid.
bool check_simulation(flowinit_run *);

// render.c. Drawing images and movies from stored snapshots.
bool render_simulation(flowinit_run *);

// any_quantity.c. A quantity that the config need not have asked for.

// In each cell of the subdomain, packed.
bool read_quantity(flowinit_run *, const char *name, double *values);

#endif
