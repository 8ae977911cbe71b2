// The bodies on the whole grid, with its margins. Every rank works out all of it, so all agree.
#ifndef FLOWINIT_BODY_GEOMETRY_H
#define FLOWINIT_BODY_GEOMETRY_H

#include "cut_cells.h"

// Of a body's walls that lie in the domain and touch gas.
typedef struct {
  double box[2][2], area;
  double unit_loads[LOAD_PARTS]; // those of a pressure of 1
} body_summary;

typedef struct {
  cut_grid grid;
  struct allocation *pool; // NULL without bodies
  int first[2]; // the grid's column and row that the functions below take for 0: the domain's
  body_summary bodies[MAX_BODIES];
} body_geometry;

// Refuses a body that lies outside the domain, a part of one that is smaller than a cell, and
// bodies that leave no gas. Free it whatever the result.
bool build_geometry(body_geometry *, const problem *, report *);
void free_geometry(body_geometry *);

static inline bool is_solid_cell(const body_geometry *g, int i, int j) {
  return g->pool && kind_of_cell(&g->grid, i + g->first[0], j + g->first[1]) == SOLID_KIND;
}

static inline span pieces_at(const body_geometry *g, int i, int j) {
  return g->pool ? pieces_in_cell(&g->grid, i + g->first[0], j + g->first[1]) : (span){0};
}

// 1 for a cell that no wall splits, even a solid one.
static inline int count_of_pieces(const body_geometry *g, int i, int j) {
  const int listed = pieces_at(g, i, j).count;
  return listed > 0 ? listed : 1;
}

// The cell's piece of that rank, or NULL unless it is less than the cell.
static inline const cut_piece *cut_piece_in(const body_geometry *g, int i, int j, int rank) {
  const span all = pieces_at(g, i, j);
  return rank < all.count && g->grid.pieces[all.first].is_cut ? &g->grid.pieces[all.first + rank]
                                                              : NULL;
}

// From a place, given from the cell's centre, to the nearest gas of a piece; 0 within it.
double distance_to_piece(const cut_grid *, int piece, vector place);

// pockets.c. Whether the gas is in several parts, of which one reaches no side that it surely
// passes.
bool may_have_sealed_gas(const body_geometry *, report *);

// corners.c. For each of four cells, row by row, the rank of the piece whose gas joins that at the
// point; or UNSET. These columns and rows count the margins too.
enum { CORNERS = 4 };
void join_corners(const body_geometry *, vector point, const int columns[2], const int rows[2],
                  int joined[CORNERS]);

#endif
