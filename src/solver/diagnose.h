// Replays the formulas of a bad cell or boundary on the host, and reports which of them is at
// fault.
#ifndef FLOWINIT_DIAGNOSE_H
#define FLOWINIT_DIAGNOSE_H

#include "problem/problem.h"
#include "state/state.h"

// This may find nothing: a file's values, or the rounding to single precision, can be the cause.
void explain_bad_cell(const problem *, const body_geometry *, int i, int j, report *);
void explain_bad_boundary(const problem *, double time, report *);

// forcing.c. Finds the formula of gravity or of a source that is not finite. Both are collective.
bool check_gravity(flow_state *, const problem *, report *);
bool check_sources(flow_state *, const problem *, double time,
                   report *); // of the state as it stands
void explain_bad_source(flow_state *, const problem *, report *);

#endif
