// The planes of a gravity that varies. A ghost cell has that of the cell which it copies.
#ifndef FLOWINIT_SCHEME_GRAVITY_H
#define FLOWINIT_SCHEME_GRAVITY_H

#include "formula/interpreter.h"

typedef struct {
  span code[2];
} store_gravity_arguments;

// Cell (i, j) may be a ghost cell, or another rank's.
INLINE void store_gravity(const context *ctx, const store_gravity_arguments *a, int i, int j) {
  const int ny = ctx->patch.grid.ny, column = column_inside(ctx, i), row = row_of_grid(ctx, j);
  const points at = {
      {cell_x(&ctx->patch.grid, column, 0)}, cell_y(&ctx->patch.grid, row, 0), 0, column, 0, row};
  for (int axis = 0; axis < 2; axis++) {
    double value;
    evaluate(&ctx->parameters.formulas, a->code[axis], &at, &value);
    const double half_cell =
        (axis ? ny : ctx->patch.grid.nx) == 1 ? 0 : 0.5 * spacing_along(&ctx->patch.grid, axis);
    ((real *)ctx->patch.half_cell_gravity[axis])[cell_offset(ctx, i, j)] =
        isfinite(value) ? (real)(value * half_cell) : 0; // as it may be in a body
  }
}

#endif
