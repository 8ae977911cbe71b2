// Whether the bodies cover a box, by their true shapes and not the cut cells' chords.
#ifndef FLOWINIT_BODY_BOUNDS_H
#define FLOWINIT_BODY_BOUNDS_H

#include "formula_edges.h"
#include "geometry/cut_cells.h"

// A body, or its image across periodic sides, whose points are the body's less `shift`.
typedef struct {
  int body;
  double shift[2];
} body_image;

typedef struct {
  const problem *problem;
  body_image near[9 * MAX_BODIES];
  int count;
} body_set;

coverage bound_polygon(const vector *corners, int count, const double x[2], const double y[2]);

// Chooses those that may reach into a box. `bound_bodies` then serves for any box within it.
void choose_near_bodies(body_set *, const cut_grid *, const formula_box *);
coverage bound_bodies(const body_set *, const formula_box *);

#endif
