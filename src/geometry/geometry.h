// The bodies on the whole grid. Every rank works out all of it, so all agree.
#ifndef FLOWINIT_BODY_GEOMETRY_H
#define FLOWINIT_BODY_GEOMETRY_H

#include "cut_cells.h"

typedef struct {
  cut_grid grid;
  char warning[400];  // where the grid is too coarse for a body, or ""
  bool changes_shape; // by more than a sharp tip
  struct allocation *pool;
} body_geometry;

// Does nothing without bodies. Refuses a body that the grid misses, and bodies that leave no gas.
// Free it whatever the result.
bool build_geometry(body_geometry *, const problem *, report *);
void free_geometry(body_geometry *);

static inline bool is_solid_cell(const body_geometry *g, int i, int j) {
  return g->pool && !holds_gas(&g->grid, i, j);
}

// NULL unless a wall leaves the cell some gas, but not all.
static inline const cut_cell *cut_cell_in(const body_geometry *g, int i, int j) {
  const cut_cell *c = g->pool ? find_cut_cell(&g->grid, i, j) : NULL;
  return c && c->area > 0 && c->area < 1 ? c : NULL;
}

#endif
