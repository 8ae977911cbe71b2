// Queues the rounds of scheme/flux_correction.h behind a step.
//
// A run that needs none queues none. A step that finds too few rounds queued fails, and is taken
// again with more, as are the steps after it. So their number changes the speed, but never a
// result.
#ifndef FLOWINIT_REPAIRS_H
#define FLOWINIT_REPAIRS_H

#include "state/state.h"

typedef struct {
  int rounds;                      // that are queued behind each step
  int64_t cells;                   // repaired so far
  int recent_steps, recent_rounds; // since `rounds` was last chosen; and the most that one needed
  void *allocation;
  cell_mark *marks; // within it
} repair_queue;

void close_repairs(repair_queue *, storage *);

// Collective. The context is that of the step.
void queue_repairs(const repair_queue *, flow_state *, const context *);

// Learns from the clock that a good step wrote.
void note_repairs(repair_queue *, step_clock after);

// Given the clock of a step that failed: queues more rounds from now on, if that could save it.
bool add_repair_rounds(repair_queue *, storage *, step_clock after);

#endif
