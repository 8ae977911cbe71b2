// The parts that edges divide a cell into, as points with weights. A sum over them integrates a
// function that is smooth in each part. Each part's weights add up to its share of the cell, to
// about a thousandth of that share however small or thin it is, if the work allows. The points also
// resolve any profiles that the caller names.
//
// Mirroring or transposing the caller's answers mirrors or transposes
// the points exactly, though not their order: add them with sum_in_any_order.
#ifndef FLOWINIT_CELL_PARTS_H
#define FLOWINIT_CELL_PARTS_H

#include "formula_edges.h"

// Along x and y, in cells from a cell's centre. It may be a line or a point.
typedef struct {
  double range[2][2];
} cell_box;

// Of the profiles in a box: too little change to matter, right for Gauss's three points, or
// neither.
typedef enum { FLAT, SMOOTH, ROUGH } texture;

typedef struct {
  branching (*look)(void *owner, const cell_box *);
  void *owner;
  double finest;     // from finest_part
  double per_radius; // dy over the centre's radius in axisymmetry, or else 0

  // The sizes of some values at a place, and bounds on them in a box.
  int profiles; // at most POINT_VALUES
  void (*sample)(void *owner, const double place[2], double *sizes);
  void (*bound)(void *owner, const cell_box *, double *ceilings);
  // Of a box, or a line in one, of that breadth. NULL if no band is too thin to quarter down to.
  texture (*feel)(void *owner, const cell_box *, double breadth);
  double ample; // a smaller integral of a profile may err as much as this one

  int most_work; // looks, feels and points, after which what is left is only sampled
} divided_cell;

typedef struct {
  double place[2], weight;
  uint64_t branch; // which names its part
} part_point;

// Start from a zeroed one, which then serves any number of cells.
typedef struct {
  part_point *points;
  int count, room;
  bool lacked_work; // in the last cell, whose points may then be less accurate
  bool is_out_of_memory;
} cell_parts;

void divide_cell(const divided_cell *, cell_parts *);
void free_parts(cell_parts *);

// The least length, in cells, that the rounding of the grid's coordinates leaves meaningful.
double finest_part(const mesh *);

// The whole cell, less what is only rounding: an edge along a face crosses neither of its cells.
cell_box whole_cell_box(double finest);

// The x or y of a place in column or row n. Mirrored places are exactly as far from the grid's
// centre, wherever that is.
double coordinate_of(const mesh *, int axis, int n, double shift);

#endif
