// The problem's shock tube and regions.
#ifndef FLOWINIT_SOLVER_INITIAL_CONDITION_H
#define FLOWINIT_SOLVER_INITIAL_CONDITION_H

#include "base/progress.h"
#include "state/state.h"

initial_condition initial_condition_of(const problem *);

// Otherwise it is a plain shock tube, or a file alone.
bool needs_formulas(const initial_condition *);
kernel_id kernel_for_regions(const initial_condition *);

// Collective. Fills the planes, which with `initial.file` must hold its fields already.
bool apply_initial_condition(flow_state *, const problem *, progress *, report *);

// Collective. Refuses a state that is not physical, naming the region and the value at fault.
bool check_initial_condition(flow_state *, const problem *, report *);

#endif
