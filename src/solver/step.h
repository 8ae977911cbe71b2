// Queues the kernels of one step, or of a round of its repair.
#ifndef FLOWINIT_SOLVER_STEP_H
#define FLOWINIT_SOLVER_STEP_H

#include "state/state.h"

// Collective. What must come before the step's length is known: its ghost cells and its sources.
// Returns false if the host knows that the clock has stopped.
bool prepare_step(flow_state *, const scheme *, const planes *, step_clock *);

// Collective. Every stage, from those planes into their partners. Returns the tile used.
tile queue_step(flow_state *, const scheme *, tile, const planes *, step_clock *);

#endif
