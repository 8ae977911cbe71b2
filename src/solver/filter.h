// Smooths a set of variables, with several passes to each sweep through memory.
#ifndef FLOWINIT_FILTER_H
#define FLOWINIT_FILTER_H

#include "base/clock.h"
#include "base/progress.h"
#include "state/state.h"

// How many of the passes that are left the next sweep makes, where each rank has that many rows.
int passes_in_sweep(const storage *, const filter_stencil *, int64_t passes, int fewest_rows);

// Collective. Applies the problem's `filter` group, and adds to `cost`.
bool filter_state(flow_state *, const problem *, progress *, phase_cost *cost, report *);

bool has_unequal_cells(const context *); // in volume, so that it takes filter/by_volume.h

#endif
