// Replays the formulas of a bad cell or boundary on the host, and reports which of them is at
// fault.
#ifndef FLOWINIT_DIAGNOSE_H
#define FLOWINIT_DIAGNOSE_H

#include "config/config.h"

// This may find nothing: a file's values, or the rounding to single precision, can be the cause.
void explain_bad_cell(const config *, int i, int j, report *);
void explain_bad_boundary(const config *, double time, report *);

#endif
