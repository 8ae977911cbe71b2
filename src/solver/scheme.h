// The problem's numerical scheme, as the kernels take it.
#ifndef FLOWINIT_SCHEME_H
#define FLOWINIT_SCHEME_H

#include "problem/problem.h"

// How many cells beyond each side of a subdomain a step reads.
int ghost_depth_of(const problem *);

// `formulas` is the problem's program, in the device's memory. Steps land on `target`.
scheme scheme_of(const problem *, program formulas, double target);

#endif
