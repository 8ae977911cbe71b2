// A problem as the kernels take it, on one rank's rows of the domain.
#ifndef FLOWINIT_STATE_CONTEXT_H
#define FLOWINIT_STATE_CONTEXT_H

#include "abi/context.h"
#include "problem/problem.h"

// No planes are allocated yet. The sides beyond which other rows of the grid lie become SIDE_RANK.
context context_of(const problem *, span rows);

// The part of a context that follows the values of the constants.
void take_terms(context *, const problem *);

// As a step sees it, with the margins along those axes whose bits are set.
context with_margins(context, unsigned axes);

// How many cells beyond each side of a patch a step reads.
int ghost_depth_of(const problem *);

// The fields' planes, and those that a step works in. The bodies' map counts as one.
int count_of_planes(const problem *);

static inline double cell_count(const mesh *m) { return (double)m->nx * m->ny; }

// Of one field over the whole grid, without padding.
static inline double field_bytes(const problem *p) {
  return cell_count(&p->mesh) * (double)value_size_of(p);
}

#endif
