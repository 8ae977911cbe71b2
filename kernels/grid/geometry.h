// Axisymmetry, gravity and bodies, as a cell sees them.
//
// About the x axis, with r = y, the equations gain terms (Toro, section 1.6.3):
//
//     U_t + F_x + (r G)_r / r = (0, 0, p / r, 0).
//
// A row's curvature is k = dy / (2 r), so its north and south faces have 1 + k and 1 - k of its
// area.
#ifndef FLOWINIT_GRID_GEOMETRY_H
#define FLOWINIT_GRID_GEOMETRY_H

#include "grid/grid.h"
#include "math/real.h"

// Over the row's own height.
INLINE double radius_in_cells(const context *ctx, int j) {
  const int wanted = ctx->patch.first_row + j, // off the axis, one below the grid might lie on it
      row = wanted < 0 && ctx->patch.inner_radius > 0 ? 0 : wanted;
  const double if_even = ctx->patch.inner_radius + (row + 0.5);
  if (!(TERMS(ctx).uneven & 2))
    return if_even;
  const axis_cell *own = cell_on_axis(&ctx->patch.grid, 1, row);
  return (if_even + own->lag) * own->weight.in_double;
}

INLINE real curvature_of_row(const context *ctx, int j) {
  return TERMS(ctx).is_axisymmetric ? reciprocal((real)(2 * radius_in_cells(ctx, j))) : 0;
}

// The volume of a cell of the domain whose width is dx, over dx dy.
INLINE double volume_of_row(const context *ctx, int j) {
  const double length = length_in_domain(&ctx->patch.grid, 1, ctx->patch.first_row + j);
  return TERMS(ctx).is_axisymmetric
             ? 6.283185307179586 * (radius_in_cells(ctx, j) * ctx->patch.grid.dy) * length * length
             : length;
}

// Of the patch's column or row n, over the least.
INLINE real length_in_patch(const context *ctx, int axis, int n) {
  return TERMS(ctx).uneven >> axis & 1
             ? cell_on_axis(&ctx->patch.grid, axis, n + axis * ctx->patch.first_row)->length.IN_REAL
             : 1;
}

// Gravity along x or y, times half the least cell size. Times the density and a cell's length, it
// is the hydrostatic rise in pressure from its centre to its east or north face.
INLINE real half_cell_gravity(const context *ctx, int axis, ptrdiff_t at) {
  return TERMS(ctx).gravity == VARYING ? ((const real *)ctx->patch.half_cell_gravity[axis])[at]
                                       : (real)ctx->parameters.half_cell_gravity[axis];
}

INLINE bool is_solid(const context *ctx, ptrdiff_t at) {
  return TERMS(ctx).has_bodies && ctx->patch.bodies.map[at] == SOLID_CELL;
}

// The first piece of a cell, or NULL for one that is not in the list.
INLINE const cut_piece *piece_at(const context *ctx, ptrdiff_t at) {
  return TERMS(ctx).has_bodies && ctx->patch.bodies.map[at] > 0
             ? &ctx->patch.bodies.pieces[ctx->patch.bodies.map[at] - 1]
             : NULL;
}

// Of pieces, where a plain cell counts as one.
INLINE int count_in_cell(const context *ctx, ptrdiff_t at) {
  return piece_at(ctx, at) ? piece_at(ctx, at)->count : !is_solid(ctx, at);
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_PIECE(piece, first)                                                                   \
  for (const cut_piece *piece = (first); (piece) < (first) + (first)->count; (piece)++)
// NOLINTEND(bugprone-macro-parentheses)

// Whether any of these cells, or one beside them, may be solid or listed. Threads may share out
// the search, each taking every so many steps from its first.
INLINE bool is_near_bodies(const context *ctx, block cells, int first, int step) {
  const cut_cell_list *list = &ctx->patch.bodies;
  cells.i += ctx->patch.hidden[LEFT];
  cells.j += ctx->patch.hidden[BOTTOM];
  const int west = cells.i / NEAR_SQUARE,
            width = (cells.i + cells.width - 1) / NEAR_SQUARE + 1 - west,
            south = cells.j / NEAR_SQUARE,
            height = (cells.j + cells.height - 1) / NEAR_SQUARE + 1 - south;
  uint8_t is_near = 0;
  for (int n = first; n < width * height && list->is_near; n += step)
    is_near |=
        list->is_near[(ptrdiff_t)(south + n / width) * list->squares_in_row + west + n % width];
  return is_near;
}

INLINE bool is_cut(const cut_piece *first) { return first && first->is_cut; }
INLINE bool is_split(const cut_piece *first) { return first && first->count > 1; }

INLINE double share_of_pieces(const cut_piece *first) {
  double share = 0;
  EACH_PIECE(piece, first) { share += piece->volume; }
  return share;
}

// Pieces that fill their cell may add up to a little more or less.
INLINE double gas_share(const context *ctx, ptrdiff_t at) {
  const cut_piece *first = piece_at(ctx, at);
  const double share = first ? share_of_pieces(first) : !is_solid(ctx, at);
  return share > 1 - 1e-13 ? 1 : share;
}

#endif
