// The kernels that find the routines' factors: see abi/routines.h.
#ifndef FLOWINIT_SCHEME_FACTORS_H
#define FLOWINIT_SCHEME_FACTORS_H

#include "formula/interpreter.h"
#include "scheme/runge_kutta.h"

INLINE double *factor_plane(const context *ctx, int plane) {
  return ctx->patch.factor_planes + plane * ctx->patch.factor_plane_size;
}

INLINE double *factor_at(const context *ctx, int plane, int i, int j) {
  return factor_plane(ctx, plane) + cell_offset(ctx, i, j);
}

typedef struct {
  stored_factor which;
} store_place_factor_arguments;

// At the cells' centres. Row j may be a ghost row, or another rank's.
INLINE void store_place_factor(const context *ctx, const store_place_factor_arguments *a, int i,
                               int j) {
  const mesh *grid = &ctx->patch.grid;
  points at = {{0}, 0, 0, i, LANE_STRIDE, row_of_grid(ctx, j)};
  double values[FORMULA_LANES];
  at.y = cell_y(grid, at.j, 0);
  EACH_LANE at.x[lane] = cell_x(grid, i + lane * LANE_STRIDE, 0);
  evaluate(&ctx->parameters.formulas, a->which.code, &at, values);
  EACH_LANE {
    if (i + lane * LANE_STRIDE < grid->nx)
      *factor_at(ctx, a->which.index, i + lane * LANE_STRIDE, j) = values[lane];
  }
}

// Their rows are the patch's.
typedef struct {
  int plane;
  const cell_mean *means;
} store_cell_means_arguments;

INLINE void store_cell_means(const context *ctx, const store_cell_means_arguments *a, int n) {
  const cell_mean mean = a->means[n];
  const ptrdiff_t at = cell_offset(ctx, mean.i, mean.j);
  const cut_piece *first = piece_at(ctx, at);
  if (!is_split(first) || first->cell == at) // a ghost row has no pieces of its own
    factor_plane(ctx, a->plane)[is_split(first) ? first[mean.rank].at : at] = mean.value;
}

typedef struct {
  int plane;
} copy_factor_columns_arguments;

// Into the ghost cells `depth` beyond each end of a row.
INLINE void copy_factor_columns(const context *ctx, const copy_factor_columns_arguments *a,
                                int depth, int j) {
  for (int end = 0; end < 2; end++) {
    const int i = end ? ctx->patch.grid.nx - 1 + depth : -depth;
    *factor_at(ctx, a->plane, i, j) = *factor_at(ctx, a->plane, column_inside(ctx, i), j);
  }
}

typedef struct {
  const stored_factor *factors;
} store_time_factors_arguments;

INLINE void store_time_factors(const context *ctx, const store_time_factors_arguments *a, int n) {
  const points at = {{0}, 0, time_of_fluxes(ctx)};
  double values[FORMULA_LANES];
  evaluate(&ctx->parameters.formulas, a->factors[n].code, &at, values);
  ctx->parameters.stored_numbers[a->factors[n].index] = values[0];
}

#endif
