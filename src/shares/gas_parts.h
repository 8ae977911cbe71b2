// The parts of a cell's own gas: those of cell_parts.h, less what lies in a body or beyond one.
#ifndef FLOWINIT_GAS_PARTS_H
#define FLOWINIT_GAS_PARTS_H

#include "body_bounds.h"
#include "cell_parts.h"
#include "geometry/geometry.h"

// What a thread needs to divide one cell after another. It must be the first member of its owner,
// which is what `look` and the functions of a divided_cell are given.
typedef struct {
  const problem *problem;
  const body_geometry *geometry; // or NULL, to leave the bodies out
  branching (*look)(void *owner, formula_box);
  double finest;
  int i, j, rank; // the last of its piece
  cell_parts parts;
  body_set bodies;
  const cut_piece *piece; // that one, if its cell is split
} gas_cell;

// NULL unless it is less than the cell.
static inline const cut_piece *own_piece(const gas_cell *c) {
  return c->geometry ? cut_piece_in(c->geometry, c->i, c->j, c->rank) : NULL;
}

// For a search by halving: the first or second half of a block, across its longer side.
block half_of(block, int which);

// A list of what is found has room up to the next power of two. NULL for lack of memory.
void *with_room_for_more(void *items, int count, size_t size);

// For a block of the whole grid, and for a part of the cell.
formula_box box_over_cells(const gas_cell *, block cells);
formula_box box_in_cell(const gas_cell *, const cell_box *part);
points point_in_cell(const gas_cell *, const double place[2]);

// Fills `parts` for cell (i, j). Of `profiles`, only the members about profiles are read.
void divide_own_gas(gas_cell *, divided_cell profiles);

// The nodes of gas among the 6 x 6 round the cell, as places in it. Returns their number.
enum { NODES_ACROSS = 6, NODES_AROUND = NODES_ACROSS * NODES_ACROSS };
int list_nodes_around(const gas_cell *, double places[NODES_AROUND][2]);

// Exact if the values are all the same. `terms` is room for as many.
double weighted_mean(const double *values, const double *weights, double total, int count,
                     double *terms);

#endif
