// A watcher is something that looks at a run as it goes: snapshots, the progress display, the
// profile. The loop knows nothing else about output.
#ifndef FLOWINIT_WATCHER_H
#define FLOWINIT_WATCHER_H

#include "run.h"

typedef enum {
  AT_START,
  AFTER_STEPS, // after each batch of them, the last too
  AT_END,      // of the time or of the steps
  AT_STOP,     // by request, or for solver.max_seconds
  AT_FAILURE   // the state is the last good one, and the run's report says why
} occasion;

// All are collective, and any may be NULL.
typedef struct {
  // The next time that a step must land on exactly, or INFINITY.
  double (*next_due)(const flowinit_run *);
  // Takes what it needs from the state, if it is due.
  bool (*observe)(flowinit_run *, occasion);
  // Completes work in the background, whatever became of the run.
  bool (*finish)(flowinit_run *);
} watcher;

#endif
