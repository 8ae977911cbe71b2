// The pieces of gas in one cell. They depend on nothing but the cell's edges and the outlines.
//
// A *piece* is gas that is connected within the cell. Where a body ends in a tip, a *seam* goes on
// from there, so that the gas on its two sides does not share a value.
#ifndef FLOWINIT_GEOMETRY_CUTTING_H
#define FLOWINIT_GEOMETRY_CUTTING_H

#include "arrangement.h"

typedef enum { TO_CELL_SIDE, TO_PIECE, TO_WALL } border_kind;

// A stretch of a piece's border, with the gas on its left. Places are from the cell's centre.
typedef struct {
  border_kind kind;
  int beyond; // that side, that piece among the cell's, or that body
  vector from, to;
  vector moment; // the integral of y times the outward normal; a wall may bend a little
  vector foot;   // the point of it that is nearest to the piece's centroid
} piece_border;

typedef struct {
  span corners, borders;
  double area;
  vector centroid;
} piece_shape;

// Cutting a cell adds to the lists.
typedef struct {
  arrangement graph;
  LIST_OF(piece_shape) pieces;
  LIST_OF(piece_border) borders;
  vector_list corners;

  LIST_OF(int) cycle, piece_of_region;
} cell_cutter;

// The range of some walls that lie in the gas and within the cell, which its pieces leave out.
typedef struct {
  int body; // or UNSET if there are none
  vector low, high;
} speck;

// `near` has every segment that touches the cell, and gains the seams. Returns false if they are
// too tangled.
bool cut_cell(cell_cutter *, segment_list *near, cell_frame, speck *);

// The same for a cell that no segment touches.
void add_whole_cell(cell_cutter *, vector half_size);

piece_border straight_border(border_kind, int beyond, vector from, vector to);

#endif
