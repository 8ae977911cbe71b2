// The cells whose centres cannot stand for a formula of x, y and random(), with its means over
// their gas. With the centres' values in all the others, its integral is right to about a
// thousandth of the integral of its size.
#ifndef FLOWINIT_CELL_MEANS_H
#define FLOWINIT_CELL_MEANS_H

#include "formula_edges.h"
#include "geometry/geometry.h"

typedef LIST_OF(cell_mean) mean_list;

// Sets the list to those in a block of the whole grid, by rows. The caller frees its items. With no
// geometry the bodies are left out. Each call searches the whole grid, so that all ranks agree.
void find_cell_means(const problem *, const body_geometry *, span code, block cells, int threads,
                     mean_list *, report *);

// narrow_pieces.c

// Where a formula holds, as a condition.
typedef struct {
  box_value (*bound)(const void *owner, formula_box);
  const void *owner;
} extent;

// Edges divide a formula's extent into *pieces*. If the cells that they cross take their means, the
// others' centres leave a *narrow* piece's integral wrong by more than about 0.4%. This sets the
// list to the uncrossed cells of such pieces that need their means too, in the whole grid and in no
// order. Returns false for lack of memory.
bool find_narrow_cells(const problem *, const body_geometry *, span code, extent, int threads,
                       mean_list *);

#endif
