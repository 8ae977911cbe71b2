// Queues the passes of scheme/flux_correction.h behind a step.
//
// A run that needs none queues none. A step that finds too few passes queued fails, and is taken
// again with more, as are the steps after it. So their number changes the speed, but never a
// result.
#ifndef FLOWINIT_SOLVER_CORRECTIONS_H
#define FLOWINIT_SOLVER_CORRECTIONS_H

#include "state/state.h"

typedef struct {
  int passes;                      // that are queued behind each step
  int64_t cells;                   // corrected so far
  int recent_steps, recent_passes; // since `passes` was last chosen; and the most that one needed
  void *allocation;
  cell_mark *marks; // within it
} correction_queue;

void close_corrections(correction_queue *, storage *);

// Collective. The context is that of the step.
void queue_corrections(const correction_queue *, flow_state *, const context *);

// Learns from the clock that a good step wrote.
void note_corrections(correction_queue *, step_clock after);

// Given the clock of a step that failed: queues more passes from now on, if that could save it.
bool add_correction_passes(correction_queue *, storage *, step_clock after);

#endif
