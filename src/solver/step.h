// Queues the kernels of one step, or of a pass of its correction. The functions that take a
// flow_state are collective.
#ifndef FLOWINIT_SOLVER_STEP_H
#define FLOWINIT_SOLVER_STEP_H

#include "state/state.h"

// What must come before the step's length is known. Returns false if the host knows that the clock
// has stopped.
bool prepare_step(flow_state *, const context *);

// Every stage, from the context's planes into its results. Returns the tile used.
tile queue_step(flow_state *, const context *, tile);

// Two parts of a stage, which are not collective: its ghost cells, and its march over some rows.
void fill_sides(storage *, const context *);
tile launch_march(storage *, context, tile, int first, int rows);

// What a step may take in place of the problem's method. HLL is the most cautious.
typedef enum { OWN_METHOD, FIRST_ORDER, FIRST_ORDER_HLL } step_method;

static inline model with_method(model m, step_method method) {
  if (method == OWN_METHOD)
    return m;
  m.scheme = SCHEME_MUSCL;
  m.flux = method == FIRST_ORDER_HLL ? FLUX_HLL : m.flux;
  m.limiter = LIMITER_FIRST_ORDER;
  m.keeps_eddies = false;
  return m;
}

// clocks.c. The clocks of a batch, between the device, the host and the ranks. All of these are
// collective.
enum { MAX_BATCH = 256 };

// Brings clocks to the host, with the speeds and the corrections of all ranks. A failed device
// stops them all.
void gather_clocks(flow_state *, step_clock *to, const step_clock *from, int count);

// With several ranks, makes a clock on the device the same on all, and returns it.
step_clock share_clock(flow_state *, step_clock *);

#endif
