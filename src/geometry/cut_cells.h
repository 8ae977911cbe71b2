// The list of cut cells and their neighbours, over the whole grid: each one's gas, faces and wall.
#ifndef FLOWINIT_CUT_CELLS_H
#define FLOWINIT_CUT_CELLS_H

#include "nodes.h"

// A cell that has been closed stays in it, with no area.
typedef struct {
  node_grid nodes;
  cut_cell *cells; // row by row
  int count;
  bool is_axisymmetric;
  double inner_radius;   // in cells
  double least_area;     // of a cell that can take a whole step by itself
  double step_shares[2]; // of a cell, that sound at rest crosses along x and y in a stable step
  bool is_walled[SIDE_COUNT];
} cut_grid;

// The cells within `rings` of one with a solid corner, with the planar measures of their gas.
void list_cut_cells(cut_grid *, int rings, memory_pool *);

// The first at or after cell (i, j).
int place_in_list(const cut_grid *, int i, int j);

// These wrap round a periodic side, and give NULL or false beyond any other.
cut_cell *find_cut_cell(const cut_grid *, int i, int j);
bool holds_gas(const cut_grid *, int i, int j);

// Turns the planar measures into those of cut_cell.h, and closes each cell with its wall.
void close_with_wall(const cut_grid *, const problem *, cut_cell *);

// neighbourhoods.c. Which neighbours each listed cell fits its slopes to, and which a small one
// merges with. While the measures are planar. A small cell with too little gas in reach is closed.
void choose_neighbourhoods(cut_grid *);

// Once the cells have their volumes.
void weigh_neighbourhoods(cut_grid *);

#endif
