// Replays the formulas of a bad cell or boundary on the host, and reports which of them is at
// fault.
#ifndef FLOWINIT_DIAGNOSE_H
#define FLOWINIT_DIAGNOSE_H

#include "problem/problem.h"
#include "shares/narrow_regions.h"
#include "state/state.h"

// This may find nothing: a file's values, or the rounding to single precision, can be the cause.
void explain_bad_cell(const problem *, const body_geometry *, const narrow_list *, int i, int j,
                      report *);
void explain_bad_boundary(const problem *, double time, report *);

#endif
