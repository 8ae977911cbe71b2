// Whether the bodies cover a box, by their true shapes and not the cut cells' straight walls.
#ifndef FLOWINIT_BODY_BOUNDS_H
#define FLOWINIT_BODY_BOUNDS_H

#include "formula_edges.h"
#include "geometry/shapes.h"

// A body, or its image across periodic sides, whose points are the body's less `shift`.
typedef struct {
  int body;
  double shift[2];
} body_image;

typedef struct {
  shapes all;
  body_image near[9 * MAX_BODIES];
  int count;
} body_set;

// Returns false for lack of memory.
bool gather_bodies(const problem *, body_set *);

// Chooses those that may reach into a box. `bound_bodies` then serves for any box within it.
void choose_near_bodies(body_set *, const formula_box *);
coverage bound_bodies(const body_set *, const formula_box *);

#endif
