// Finds a moving factor's mean in each cell, at the time of a stage's fluxes: see abi/routines.h.
#ifndef FLOWINIT_SCHEME_MOVING_FACTORS_H
#define FLOWINIT_SCHEME_MOVING_FACTORS_H

#include "formula/cell_mean.h"
#include "grid/geometry.h"
#include "scheme/factors.h"

typedef struct {
  stored_factor which;
  block cells; // of the patch, with the ghost cells that a predictor works on
  tile part;   // of them, which may need no look at each cell
} store_moving_factor_arguments;

// A ghost cell has the pieces of the cell that it stands for, which that one's own call stores.
INLINE void store_in_cell(const context *ctx, stored_factor f, int i, int j, const double *uniform,
                          double time) {
  const ptrdiff_t at = cell_offset(ctx, i, j);
  const cut_piece *first = piece_at(ctx, at);
  for (int n = 0; n < (first && first->cell == at ? first->count : 1); n++) {
    const straight_wall *wall = first && first[n].wall.volume < 1 ? &first[n].wall : NULL;
    factor_plane(ctx, f.index)[first && first->cell == at ? first[n].at : at] =
        uniform ? *uniform
                : mean_in_cell(ctx, f.code, column_inside(ctx, i), row_of_grid(ctx, j), wall, time);
  }
}

// For part (across, up).
INLINE void store_moving_factor(const context *ctx, const store_moving_factor_arguments *a,
                                int across, int up) {
  const int i = a->cells.i + across * a->part.width, j = a->cells.j + up * a->part.height;
  const block own = {i, ctx->patch.first_row + j,
                     least_int(a->part.width, a->cells.i + a->cells.width - i),
                     least_int(a->part.height, a->cells.j + a->cells.height - j)};
  const double time = time_of_fluxes(ctx);
  double value = 0;
  const bool is_uniform = own.width * own.height > 1 && i >= 0 && own.j >= 0 &&
                          i + own.width <= ctx->patch.grid.nx &&
                          own.j + own.height <= ctx->patch.grid.ny &&
                          is_uniform_in(ctx, a->which.code, own, time, &value);
  for (int row = j; row < j + own.height; row++)
    for (int column = i; column < i + own.width; column++)
      store_in_cell(ctx, a->which, column, row, is_uniform ? &value : NULL, time);
}

#endif
