// The part of the grid that one rank holds.
#ifndef FLOWINIT_SUBDOMAIN_H
#define FLOWINIT_SUBDOMAIN_H

#include "config/config.h"

// Rows `rows` of the config's grid. The sides beyond which other rows lie become SIDE_RANK.
subdomain subdomain_of(const config *, span rows, int ghost_depth);

// With those that a step works in. The bodies' map counts as one.
int count_of_planes(const config *);

static inline double cell_count(const mesh *m) { return (double)m->nx * m->ny; }

// Of one field over the whole grid, without padding.
static inline double field_bytes(const config *c) {
  return cell_count(&c->mesh) * (double)value_size_of(c);
}

#endif
