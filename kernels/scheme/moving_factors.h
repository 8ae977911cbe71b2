// Finds a moving factor's mean in each cell, at the time of a stage's fluxes: see abi/routines.h.
#ifndef FLOWINIT_SCHEME_MOVING_FACTORS_H
#define FLOWINIT_SCHEME_MOVING_FACTORS_H

#include "formula/cell_mean.h"
#include "grid/geometry.h"
#include "scheme/factors.h"

typedef struct {
  stored_factor which;
  block cells; // of the patch, with the ghost cells that a predictor works on
  tile piece;  // of them, which may need no look at each cell
} store_moving_factor_arguments;

#define LEAST_GAS 1e-9 // of a cell: rounding would spoil a mean over less

// NULL for a cell with no wall. A ghost cell has that of the cell that it stands for.
INLINE const cut_cell *wall_in(const context *ctx, int i, int j) {
  const cut_cell *c = cut_cell_at(ctx, cell_offset(ctx, i, j));
  return is_cut(c) && c->body >= 0 && c->area > LEAST_GAS ? c : NULL;
}

// For piece (across, up).
INLINE void store_moving_factor(const context *ctx, const store_moving_factor_arguments *a,
                                int across, int up) {
  const int i = a->cells.i + across * a->piece.width, j = a->cells.j + up * a->piece.height;
  const block own = {i, ctx->patch.first_row + j,
                     least_int(a->piece.width, a->cells.i + a->cells.width - i),
                     least_int(a->piece.height, a->cells.j + a->cells.height - j)};
  const double time = time_of_fluxes(ctx);
  double value = 0;
  const bool is_uniform = own.width * own.height > 1 && i >= 0 && own.j >= 0 &&
                          i + own.width <= ctx->patch.grid.nx &&
                          own.j + own.height <= ctx->patch.grid.ny &&
                          is_uniform_in(ctx, a->which.code, own, time, &value);
  for (int row = j; row < j + own.height; row++)
    for (int column = i; column < i + own.width; column++)
      *factor_at(ctx, a->which.index, column, row) =
          is_uniform ? value
                     : mean_in_cell(ctx, a->which.code, column_inside(ctx, column),
                                    row_of_grid(ctx, row), wall_in(ctx, column, row), time);
}

#endif
