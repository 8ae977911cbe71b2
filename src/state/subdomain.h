// The part of the grid that one rank holds.
#ifndef FLOWINIT_SUBDOMAIN_H
#define FLOWINIT_SUBDOMAIN_H

#include "problem/problem.h"

// Rows `rows` of the problem's grid. The sides beyond which other rows lie become SIDE_RANK.
subdomain subdomain_of(const problem *, span rows, int ghost_depth);

// With those that a step works in. The bodies' map counts as one.
int count_of_planes(const problem *);

static inline double cell_count(const mesh *m) { return (double)m->nx * m->ny; }

// Of one field over the whole grid, without padding.
static inline double field_bytes(const problem *p) {
  return cell_count(&p->mesh) * (double)value_size_of(p);
}

#endif
