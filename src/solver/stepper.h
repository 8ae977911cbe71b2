// Advancing a flow in time. Functions that return bool are collective.
#ifndef FLOWINIT_STEPPER_H
#define FLOWINIT_STEPPER_H

#include "batch.h"

// How far the next steps may go.
typedef struct {
  double land_on;  // a step ends exactly at this time
  double pause_at; // they stop at the first state at or after this time
  int64_t most_steps;
  bool takes_multigrid; // if the stepper has a coarser grid
} horizon;

static inline void limit_steps(horizon *ahead, int64_t most) {
  ahead->most_steps = most < ahead->most_steps ? most : ahead->most_steps;
}

// The steps of one call of step_toward: it went from `first_step`, at times[0], through `count`
// more.
typedef struct {
  int64_t first_step;
  int count;
  double times[MAX_BATCH + 1];
} step_record;

typedef struct {
  batch_setup setup;
  correction_queue corrections;
  struct coarser_level *coarser; // of steady/multigrid.h, or NULL
  step_record latest;
  double batch_limit;        // the same on every rank
  int64_t steps, recoveries; // since it was opened; the latter are the steps retaken
  int64_t hopeless_steps;    // in a row, that the sources have kept far too short
  double seconds;
  bool sources_set_step;
} stepper;

// A failure to allocate shows when the device is next finished.
void open_stepper(stepper *, flow_state *);
void close_stepper(stepper *, flow_state *);

// Refuses a boundary state that is not physical, or a source that is not finite, at the state's
// time.
bool check_boundaries(stepper *, flow_state *, const problem *, report *);

// Takes a fraction of a second's steps toward the horizon, and at least one. The state must have
// been checked. After a failure it is the last good one.
bool step_toward(horizon, batch_hooks, stepper *, flow_state *, const problem *, report *);

static inline bool has_steps_left(const flow_state *state, const problem *p) {
  return p->solver.max_steps == UNSET || state->step < p->solver.max_steps;
}

#endif
