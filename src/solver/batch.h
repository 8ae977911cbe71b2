// Steps in batches. The device chooses each time step itself, and the host reads the clocks only
// when a batch has ended. A step that leaves a cell unphysical stops those after it, and keeps its
// input.
#ifndef FLOWINIT_BATCH_H
#define FLOWINIT_BATCH_H

#include "corrections.h"
#include "step.h"

typedef enum {
  BATCH_DONE,
  BATCH_NEEDS_CORRECTION, // the next batch will correct the step that ended this one
  BATCH_TOO_LONG,         // for the sources; the next batch will take that step again, shorter
  BATCH_UNPHYSICAL_CELL,
  BATCH_BAD_BOUNDARY
} batch_status;

// What others do during a batch. Either function may be NULL.
typedef struct {
  // Queues work on the planes that step number `step` leaves, if the clock shows that it was taken.
  void (*after_step)(void *context, const planes *, const step_clock *, int64_t step);
  // Works on the host, once the steps are queued.
  void (*meanwhile)(void *context);
  void *context;
} batch_hooks;

typedef struct {
  double target, pause;           // as the patch has them
  double cfl_share, max_dt_share; // of the problem's
  step_method method;
  batch_hooks hooks;
  correction_queue *corrections; // or NULL for none
  const job *after_each;         // a kernel that ends each step, or NULL
  bool is_trial;                 // its one step is left in the partner planes, and not kept
  tile tile;
  bool *sources_set_step; // becomes true once the sources have limited a time step
  step_clock *clocks;     // on the device: MAX_BATCH + 1 of them
} batch_setup;

// For the batch's first step.
context context_of_batch(const flow_state *, const batch_setup *);

// Collective. Takes up to `count` steps, and leaves the state at the last good one. `times` gets
// the time after each of those.
batch_status take_batch(flow_state *, const batch_setup *, int count, double *times);

// Collective. Fills the ghost cells, and takes no step.
bool has_good_boundaries(flow_state *, const batch_setup *);

#endif
