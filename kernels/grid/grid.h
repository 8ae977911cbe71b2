// Where cells are, and which cell stands in for one beyond a side.
#ifndef FLOWINIT_GRID_GRID_H
#define FLOWINIT_GRID_GRID_H

#include "math/inline.h"

// Measured from the grid's centre, so that mirrored cells get exactly mirrored offsets.
// `shift` is in cells from the cell's centre.
INLINE double cell_x(const mesh *grid, int i, double shift) {
  return grid->centre_x + ((i - 0.5 * (grid->nx - 1)) + shift) * grid->dx;
}

INLINE double cell_y(const mesh *grid, int j, double shift) {
  return grid->centre_y + ((j - 0.5 * (grid->ny - 1)) + shift) * grid->dy;
}

INLINE bool is_left_of(const shock_tube *tube, double x, double y) {
  return x * tube->normal_x + y * tube->normal_y < tube->position;
}

INLINE bool copies_cells(side_kind kind) { return kind <= SIDE_PERIODIC || kind == SIDE_NO_SLIP; }

// Any column, brought into the grid by wrapping or by reflecting as often as it takes.
INLINE int column_inside(const context *ctx, int i) {
  const int nx = ctx->patch.grid.nx, period = ctx->patch.sides[LEFT] == SIDE_PERIODIC ? nx : 2 * nx;
  if (i >= 0 && i < nx)
    return i;
  const int inside = i % period + (i % period < 0 ? period : 0);
  return inside < nx ? inside : period - 1 - inside;
}

// The same for a row at most one patch's height outside, with no division: this one sits in
// inner loops. Rows supplied by another rank are read where they are.
INLINE int row_inside(const context *ctx, int j) {
  const side_kind beyond = j < 0 ? ctx->patch.sides[BOTTOM] : ctx->patch.sides[TOP];
  const int wrapped = j < 0 ? j + ctx->patch.rows : j - ctx->patch.rows;
  const int mirrored = (j < 0 ? -1 : 2 * ctx->patch.rows - 1) - j;
  const int inside = beyond == SIDE_PERIODIC ? wrapped : mirrored;
  return (unsigned)j < (unsigned)ctx->patch.rows || beyond == SIDE_RANK ? j : inside;
}

// The row of the whole grid that any row of the patch is, or copies.
INLINE int row_of_grid(const context *ctx, int j) {
  const int ny = ctx->patch.grid.ny, period = ctx->patch.wraps_in_y ? ny : 2 * ny,
            wrapped = ((ctx->patch.first_row + j) % period + period) % period;
  return wrapped < ny ? wrapped : period - 1 - wrapped;
}

// Whether the filter takes the cells beyond a side for a mirror's image.
INLINE bool is_mirror(const context *ctx, side which) {
  return ctx->patch.sides[which] != SIDE_PERIODIC && ctx->patch.sides[which] != SIDE_RANK;
}

// For a stencil that may be taller than the patch.
INLINE int any_row_inside(const context *ctx, int j) {
  for (int inside = row_inside(ctx, j); inside != j; inside = row_inside(ctx, j))
    j = inside;
  return j;
}

INLINE bool is_named(const filter_stencil *s) { return s->kind < STENCIL_DENSE; }

INLINE int least_int(int a, int b) { return a < b ? a : b; }
INLINE int divide_up(int a, int b) { return (a + b - 1) / b; }

// The benchmark's `fill` value: exact in single precision.
INLINE int fill_value(int i, int j) { return (i & 0xfff) + ((j & 0xfff) << 12); }

#endif
