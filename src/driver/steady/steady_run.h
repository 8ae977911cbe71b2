// What a steady run does beyond the time loop.
#ifndef FLOWINIT_DRIVER_STEADY_RUN_H
#define FLOWINIT_DRIVER_STEADY_RUN_H

#include "driver/simulation.h"

// run.c. Before and after the loop of any run; they do nothing unless it is steady.
bool prepare_steady(simulation *);
void fail_unless_settled(simulation *);

// coarser_grids.c. Does what a run has still to do on them, starts its flow from theirs, and keeps
// them for multigrid. A request to stop ends that early, and is left in the scene.
bool solve_coarser_grids(simulation *);

// grid_chain.c. The same flow on a grid `factor` times as coarse, whole on each rank. NULL where
// it cannot be had there, as when a body is too small for it; any other failure is the run's.
simulation *open_coarser(simulation *, int factor);
void discard_coarser(simulation *); // or NULL; with those beneath it

// The fine one takes the coarse one over, for multigrid if it has local steps; or gives it back.
void attach_coarser(simulation *fine, simulation *coarse, report *);
simulation *detach_coarser(simulation *);

#endif
