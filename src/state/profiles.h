// Profiles along a side that are too narrow for two Gauss points to a face.
#ifndef FLOWINIT_STATE_PROFILES_H
#define FLOWINIT_STATE_PROFILES_H

#include "abi/context.h"
#include "base/report.h"
#include "problem/problem.h"

// Gives a context the knots of its sides, on the host. A side with any finds fluxes of its own.
void add_knots(context *, const problem *, report *);
void free_knots(context *);

// Only notes which sides those are, since that decides the kernels' code.
void allow_for_knots(context *, const problem *, report *);

#endif
