// The planes of a gravity that varies. A ghost cell has that of the cell which it copies.
#ifndef FLOWINIT_GRAVITY_H
#define FLOWINIT_GRAVITY_H

#include "formula.h"

// Cell (i, j) may be a ghost cell, or another rank's. `is_periodic` is of the whole grid, in y.
INLINE void store_gravity(const subdomain *sub, const program *formulas, const span code[2],
                          bool is_periodic, int i, int j) {
  const int ny = sub->grid.ny, period = is_periodic ? ny : 2 * ny,
            wrapped = ((sub->first_row + j) % period + period) % period;
  const int column = fold_column(sub, i), row = wrapped < ny ? wrapped : period - 1 - wrapped;
  const points at = {
      {cell_x(&sub->grid, column, 0)}, cell_y(&sub->grid, row, 0), 0, column, 0, row};
  for (int axis = 0; axis < 2; axis++) {
    double value;
    evaluate(formulas, code[axis], &at, &value);
    const double half_cell =
        (axis ? ny : sub->grid.nx) == 1 ? 0 : 0.5 * (axis ? sub->grid.dy : sub->grid.dx);
    ((real *)sub->gravity.planes[axis])[cell_offset(sub, i, j)] =
        isfinite(value) ? (real)(value * half_cell) : 0; // as it may be in a body
  }
}

INLINE int rows_beyond_grid(const subdomain *sub) {
  return sub->grid.ny == 1 ? 0 : sub->ghost_depth;
}

#endif
