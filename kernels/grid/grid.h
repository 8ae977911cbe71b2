// Where cells are, and which cell stands in for one beyond a side.
#ifndef FLOWINIT_GRID_GRID_H
#define FLOWINIT_GRID_GRID_H

#include "math/inline.h"

INLINE int least_int(int a, int b) { return a < b ? a : b; }
INLINE int greatest_int(int a, int b) { return a > b ? a : b; }
INLINE int clamped(int n, int count) { return n < 0 ? 0 : n < count ? n : count - 1; }
INLINE int divide_up(int a, int b) { return (a + b - 1) / b; }

INLINE int count_along(const mesh *grid, int axis) { return axis ? grid->ny : grid->nx; }
INLINE double spacing_along(const mesh *grid, int axis) { return axis ? grid->dy : grid->dx; }
INLINE double centre_along(const mesh *grid, int axis) {
  return axis ? grid->centre_y : grid->centre_x;
}

INLINE bool is_stretched(const mesh *grid) {
  return grid->axes[0].is_stretched || grid->axes[1].is_stretched;
}

// Of an axis that has a table.
INLINE const axis_cell *cell_on_axis(const mesh *grid, int axis, int n) {
  const axis_table *t = &grid->axes[axis];
  const int k = greatest_int(least_int(n - grid->margins[axis ? BOTTOM : LEFT], t->last), t->first);
  return t->cells + (k - greatest_int(least_int(k - 1, t->skipped), 0));
}

// A cell's size along an axis, over the least.
INLINE double length_along(const mesh *grid, int axis, int n) {
  return grid->axes[axis].cells ? cell_on_axis(grid, axis, n)->length.in_double : 1;
}

// The same for a cell of the domain, which seldom needs the table. One in a margin counts as the
// domain's nearest.
INLINE double length_in_domain(const mesh *grid, int axis, int n) {
  if (!grid->axes[axis].is_stretched)
    return 1;
  const int before = grid->margins[axis ? BOTTOM : LEFT], after = grid->margins[axis ? TOP : RIGHT];
  n = before > 0 ? greatest_int(n, before) : n;
  return length_along(grid, axis,
                      after > 0 ? least_int(n, count_along(grid, axis) - after - 1) : n);
}

INLINE double size_in_domain(const mesh *grid, int axis, int n) {
  return length_in_domain(grid, axis, n) * spacing_along(grid, axis);
}

INLINE double size_along(const mesh *grid, int axis, int n) {
  return length_along(grid, axis, n) * spacing_along(grid, axis);
}

// Where formulas take a point to be, which lies `shift` cells from a cell's centre. That is
// measured from the domain's centre, so that mirrored cells get exactly mirrored offsets. All of a
// margin lies just inside its side.
INLINE double offset_along(const mesh *grid, int axis, int n, double shift) {
  const int before = grid->margins[axis ? BOTTOM : LEFT], after = grid->margins[axis ? TOP : RIGHT],
            end = count_along(grid, axis) - after;
  if (before > 0 && n < before)
    n = before, shift = 0x1p-30 - 0.5;
  if (after > 0 && n >= end)
    n = end - 1, shift = 0.5 - 0x1p-30;
  if (!grid->axes[axis].is_stretched)
    return ((n - 0.5 * (before + end - 1)) + shift) * spacing_along(grid, axis);
  const double low = cell_on_axis(grid, axis, n)->edge,
               high = cell_on_axis(grid, axis, n + 1)->edge;
  return shift == -0.5 ? low : shift == 0.5 ? high : 0.5 * (low + high) + shift * (high - low);
}

INLINE double cell_x(const mesh *grid, int i, double shift) {
  return grid->centre_x + offset_along(grid, 0, i, shift);
}

INLINE double cell_y(const mesh *grid, int j, double shift) {
  return grid->centre_y + offset_along(grid, 1, j, shift);
}

// The domain's cell that holds a place, given from its centre; or the nearest.
INLINE int cell_holding(const mesh *grid, int axis, double offset) {
  int low = 0;
  for (int high = count_along(grid, axis) - 1; low < high;) {
    const int middle = low + (high - low) / 2;
    if (offset < offset_along(grid, axis, middle, 0.5))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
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

// The benchmark's `fill` value: exact in single precision.
INLINE int fill_value(int i, int j) { return (i & 0xfff) + ((j & 0xfff) << 12); }

#endif
