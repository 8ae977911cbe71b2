// A watcher is something that looks at a run as it goes: snapshots, movies, probes, the progress
// display. The loop knows nothing else about output.
#ifndef FLOWINIT_WATCHER_H
#define FLOWINIT_WATCHER_H

#include "simulation.h"

typedef enum {
  AT_START,        // of each call that steps; a watcher that has started already goes on
  WHILE_STEPPING,  // the device is busy, so work on the host costs nothing; the state is not to be
                   // read
  AFTER_STEPS,     // after each batch of them, the last too
  BEFORE_SNAPSHOT, // all that a restart from it would not write again must now be on the disk
  AT_PAUSE,        // a call of flowinit_advance returns, and another may follow
  AT_END,          // of the time or of the steps
  AT_STOP,         // by request, or for solver.max_seconds
  AT_FAILURE       // the state is the last good one, and the run's report says why
} occasion;

// All are collective, and any but the last may be NULL.
typedef struct watcher {
  // Brings the horizon nearer, if it is due before that.
  void (*limit_horizon)(const flowinit_run *, horizon *);
  // Queues work on the device behind a step, which the run's state does not show yet.
  void (*after_step)(flowinit_run *, const planes *, const step_clock *, int64_t step);
  // Completes work in the background, whatever became of the run.
  void (*finish)(flowinit_run *, report *);
  // Frees its memory, before the state is released.
  void (*close)(flowinit_run *);
  // Takes what it needs from the state, if it is due.
  bool (*observe)(flowinit_run *, occasion, report *);
} watcher;

// These go through the run's watchers in order.
horizon watchers_horizon(const flowinit_run *);
batch_hooks watchers_hooks(flowinit_run *);
bool show_watchers(flowinit_run *, occasion, report *);
bool finish_watchers(flowinit_run *);

// Whether there may be states that a watcher has not yet looked at.
static inline bool brings_states(occasion now) {
  return now == AT_START || now == AFTER_STEPS || now == AT_FAILURE;
}

// For a look that costs about a step: they come at steps 1, 2, 4 and so on, and then at a fixed
// spacing.
static inline bool is_rare_look_due(const step_record *steps) {
  enum { LONGEST_SPACING = 1024 };
  const int64_t first = steps->first_step, last = first + steps->count;
  return first < LONGEST_SPACING ? (first ^ last) > first
                                 : first / LONGEST_SPACING < last / LONGEST_SPACING;
}

#endif
