// The bodies' true shapes, as the solid intervals of any line along x or y.
//
// A body includes its outline: it is grown by a tolerance, so that a face on a grid line is on it
// whatever the rounding. One that reaches across a periodic side comes in at the other, unless it
// is endless.
#ifndef FLOWINIT_SHAPES_H
#define FLOWINIT_SHAPES_H

#include "abi/context.h"
#include "base/pool.h"
#include "problem/problem.h"

typedef struct {
  double from, to;
  int from_body, to_body;
} solid_interval;

typedef LIST_OF(solid_interval) interval_list;

typedef struct {
  const problem *problem;
  memory_pool *pool;
  double tolerance[2];
  bool wraps[MAX_BODIES][2];
  double box[MAX_BODIES][2][2]; // the range of a polygon's x, and of its y
} shapes;

shapes shapes_of(const problem *, memory_pool *);

// Adds those of one body, or of all for UNSET, on the line along `axis` at this place across it.
void add_intervals(const shapes *, int body, int axis, double place, interval_list *);

// Puts them in order, and joins those that overlap.
void join_intervals(interval_list *);

static inline const double *domain_along(const problem *p, int axis) {
  return axis ? p->grid.y : p->grid.x;
}
static inline bool is_periodic_along(const problem *p, int axis) {
  return p->boundary[axis ? BOTTOM : LEFT].kind == SIDE_PERIODIC;
}

#endif
