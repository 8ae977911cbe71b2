// The bodies as the grid sees them: which nodes are solid, and where outlines cross the cells'
// edges.
//
// Each cell is then gas on one side of one straight wall. So a part that passes between two nodes
// is thickened to the nearer, unless it is a tapering tip, which is cut short; and a gap that
// leaves a cell's gas in two pieces is closed. Places are in cells, from the domain's corner.
#ifndef FLOWINIT_NODES_H
#define FLOWINIT_NODES_H

#include "shapes.h"

// A place where the grid is too coarse, and the width of what it misses, in cells.
typedef struct {
  int count, body;
  double x, y, width;
} coarse_place;

typedef struct {
  int cells[2];
  bool is_periodic[2];
  interval_list *lines[2]; // those along x, and along y
  uint16_t *flags;
  bool holds_a_node[MAX_BODIES], meets_a_line[MAX_BODIES];
  coarse_place thickened, cut_short, closed;
} node_grid;

void find_nodes(node_grid *, const shapes *);

bool is_solid_node(const node_grid *, int i, int j);
int count_solid_corners(const node_grid *, int i, int j);

// The first cell from i on with some solid corners but not all; or the row's length.
int next_mixed_cell(const node_grid *, int i, int j);

// The edge along `axis` from node (i, j) has a solid end and a gas end. Returns the length of gas,
// and sets the body that stops it.
double open_length(const node_grid *, int axis, int i, int j, int *body);

void note_coarse_place(coarse_place *, int body, double x, double y, double width);

#endif
