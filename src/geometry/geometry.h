// The bodies on the whole grid. Every rank works out all of it, so all agree.
#ifndef FLOWINIT_BODY_GEOMETRY_H
#define FLOWINIT_BODY_GEOMETRY_H

#include "cut_cells.h"

typedef struct {
  cut_grid grid;
  struct allocation *pool; // NULL without bodies
} body_geometry;

// Refuses a body that lies outside the domain, a part of one that is smaller than a cell, and
// bodies that leave no gas. Free it whatever the result.
bool build_geometry(body_geometry *, const problem *, report *);
void free_geometry(body_geometry *);

static inline bool is_solid_cell(const body_geometry *g, int i, int j) {
  return g->pool && kind_of_cell(&g->grid, i, j) == SOLID_KIND;
}

// 1 for a cell that no wall splits, even a solid one.
static inline int count_of_pieces(const body_geometry *g, int i, int j) {
  const int listed = g->pool ? pieces_in_cell(&g->grid, i, j).count : 0;
  return listed > 0 ? listed : 1;
}

// The cell's piece of that rank, or NULL unless it is less than the cell.
static inline const cut_piece *cut_piece_in(const body_geometry *g, int i, int j, int rank) {
  const span all = g->pool ? pieces_in_cell(&g->grid, i, j) : (span){0};
  return rank < all.count && g->grid.pieces[all.first].is_cut ? &g->grid.pieces[all.first + rank]
                                                              : NULL;
}

// From a place, given from the cell's centre, to the nearest gas of a piece; 0 within it.
double distance_to_piece(const cut_grid *, int piece, vector place);

#endif
