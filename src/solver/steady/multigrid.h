// Coarser grids correct a flow that takes local steps, as multigrid/cycle.h tells. A correction
// depends on the fine state alone, so a restart repeats it.
#ifndef FLOWINIT_SOLVER_MULTIGRID_H
#define FLOWINIT_SOLVER_MULTIGRID_H

#include "solver/batch.h"

typedef struct coarser_level coarser_level;

// Collective. Each rank has the whole of the coarse grid, on the device of the fine one. Its flow
// is lost. `next` is its own coarser level, or NULL. Close it whatever the result.
coarser_level *open_level(flow_state *fine, flow_state *coarse, const batch_setup *of_coarse,
                          coarser_level *next, report *);
void close_level(coarser_level *, flow_state *fine); // or NULL

int64_t steps_to_correction(const flow_state *); // the next after this step's

// Collective. Call it before steps are taken.
bool correct_if_due(coarser_level *, const batch_setup *, flow_state *, report *);

#endif
