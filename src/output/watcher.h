// A watcher looks at a simulation as it goes: snapshots, movies, probes, the progress display. Each
// keeps its own state, and the loop knows nothing else about output.
#ifndef FLOWINIT_OUTPUT_WATCHER_H
#define FLOWINIT_OUTPUT_WATCHER_H

#include "hdf5/sets/dataset_file.h"
#include "pictures.h"
#include "series.h"
#include "solver/steady/steady.h"
#include "verify/errors.h"

typedef enum {
  AT_START,        // of each call that steps; a watcher that has started already goes on
  WHILE_STEPPING,  // the device is busy, so work on the host is free; the state must not be read
  AFTER_STEPS,     // after each batch of them, the last too
  BEFORE_SNAPSHOT, // all that a restart from it would not write again must now be on the disk
  AT_PAUSE,        // a call of flowinit_advance returns, and another may follow
  AT_END,          // of the time or of the steps
  AT_STOP,         // by request, or for solver.max_seconds
  AT_FAILURE       // the state is the last good one, and the scene's report says why
} event;

typedef enum {
  NO_LOOP,
  ADVANCING, // with no output but the recordings that the config names
  EXECUTING
} loop_kind;

// What the summary tells, beyond what the state, the stepper and the snapshots know.
typedef struct {
  char warning[4096];   // about the results, or ""
  bool ran_out_of_time; // by solver.max_seconds
  reduction initial, final;
  grid_result own_grid;
  settling settling; // of a steady run
  error_report errors;
  uint64_t profile_revision; // of the state in the profile's file
  phase_cost init, filter;
  double coarser_seconds;               // of a steady run
  double output_seconds, total_seconds; // output: all that the steps waited for
} findings;

// For a member of an ensemble that runs among the others.
typedef struct {
  bool is_member;
  int64_t number;
  const dataset_file *dataset;       // the ensemble's, or NULL
  bool has_no_folder;                // since it writes nothing else
  bool has_lost_frame, is_cut_short; // it could not write one; its steps ended before the last
} member_output;

typedef struct {
  double time;
  int64_t step;
} instant;
#define NEVER ((instant){INFINITY, INT64_MAX})
#define BEFORE_ALL ((instant){-INFINITY, -1})

// What the watchers look at, and what they share.
typedef struct {
  output_context context;
  flow_state *state;
  const stepper *stepper;
  const restart_point *restart;
  report *report; // of the call under way

  loop_kind loop;
  double start_time;        // of the flow, as it was initialized
  instant loop_start, end;  // the loop ends at whichever it reaches first
  instant branch_point;     // what was recorded after it is not of this flow, and a loop starts by
                            // cutting it
  double began;             // flowinit_execute, on the wall clock
  flowinit_request request; // the observer's latest answer

  member_output member;
  snapshot_series snapshots;
  picture_queue pictures;
  findings found;
  struct watch *watches; // a watcher with its state, in the order in which they look
  int watch_count;
} scene;

// All are collective, and any but `observe` may be NULL. `own` is the watcher's state.
typedef struct {
  size_t own_size;    // it starts as zeros
  bool writes_tables; // which it closes after a failure, and for a loop that does not want it
  bool (*is_wanted)(const scene *);
  // Before it first observes, and again once it has been closed.
  bool (*start)(scene *, void *own, report *);
  // Takes what it needs from the flow, if it is due.
  bool (*observe)(scene *, void *own, event, report *);
  // Brings the horizon nearer, if it is due before that.
  void (*limit_horizon)(const scene *, const void *own, horizon *);
  // Queues work on the device behind a step, which the scene's state does not show yet.
  void (*after_step)(scene *, void *own, const planes *, const step_clock *, int64_t step);
  // Frees its memory, even after a start that failed.
  void (*close)(scene *, void *own);
} watcher;

// The scene's pointers must have been set. The list ends in NULL. Free it whatever the result.
bool open_scene(scene *, const watcher *const *, report *);
void free_scene(scene *);
void *own_state(const scene *, const watcher *);

// These go in order through the watchers that the loop wants.
horizon watchers_horizon(const scene *);
batch_hooks watchers_hooks(scene *);
bool show_watchers(scene *, event, report *);

// Completes the work in the background, whatever became of the loop.
bool end_loop(scene *);

// These come before the state is released.
void close_watcher(scene *, const watcher *); // it starts anew in the next loop
void close_tables(scene *);
void close_output(scene *); // every file, and the folder
void reset_scene(scene *);  // the same, and forgets all that was found

// Tells of something that puts the results in doubt, and keeps it for the summary.
void add_warning(scene *, const char *text);

static inline bool is_executing(const scene *s) { return s->loop == EXECUTING; }
static inline bool is_first_rank(const scene *s) { return s->context.ranks->rank == 0; }
static inline bool scene_agrees(const scene *s, report *r) {
  return all_agree(s->context.ranks, r);
}

static inline bool is_over(const scene *s) {
  return s->state->time >= s->end.time || s->state->step >= s->end.step ||
         s->found.settling.verdict != SETTLING || !has_steps_left(s->state, s->context.problem);
}

// Whether there may be states that a watcher has not yet looked at.
static inline bool brings_states(event now) {
  return now == AT_START || now == AFTER_STEPS || now == AT_FAILURE;
}

// Each is in the file of its subject. The last five write no file, and are in monitors/.
extern const watcher settling_watcher, probe_watcher, history_watcher, line_watcher, movie_watcher,
    dataset_watcher, snapshot_watcher, profile_watcher, surface_watcher, progress_watcher,
    wall_clock_watcher, digit_watcher, side_watcher, time_step_watcher;

// Takes the output folder, and makes way among an earlier run's files. Any output comes after this.
bool begin_output(scene *);

// One snapshot, now and outside the loop.
bool write_one_snapshot(scene *);

// For a restart that leaves its series untouched: makes each MP4 that its run could not.
bool make_missing_movies(scene *);

#endif
