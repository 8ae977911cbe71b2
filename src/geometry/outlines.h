// The bodies' outlines, as straight segments in no order.
//
// A body that reaches across a periodic side comes in again at the other, unless it is endless.
#ifndef FLOWINIT_GEOMETRY_OUTLINES_H
#define FLOWINIT_GEOMETRY_OUTLINES_H

#include "formula/compiler.h"
#include "plane.h"

typedef struct {
  segment_list segments; // with the periodic images
  bool wraps[MAX_BODIES][2];
} outline_set;

// Refuses a formula whose outline is too intricate.
bool find_outlines(outline_set *, const problem *, const grid_lines *, memory_pool *);

// Beyond a side that has a margin, they go straight on from where they cross it. The lines are
// those of the whole grid.
void continue_outlines(segment_list *, const problem *, const grid_lines *, memory_pool *);

// The points that have one of these x and one of these y, each rising. Maps of them go row by row.
typedef struct {
  int count[2];
  const double *places[2];
} point_lattice;

// Fills a zeroed map with the number of solids that cover each point.
void count_covers(const segment_list *, const point_lattice *, uint8_t *covers);

// Sets the mark of each point that a segment parts from the one before it along an axis.
void mark_crossings(const segment_list *, const point_lattice *, int axis, uint8_t *marks);

// The first that covers the point, or else the nearest.
int body_at(const segment_list *, vector);

// tracing.c

// Adds the outline of where a formula is true, less `shift`, to a little beyond the grid. If it is
// too intricate, this returns false and sets the place.
bool trace_formula(formula_code, int body, const grid_lines *, vector shift, segment_list *,
                   vector *place, memory_pool *);

// Whether it is true somewhere across the grid, on the line at this place along an axis.
bool formula_meets_line(formula_code, const grid_lines *, int axis, double place, memory_pool *);

#endif
