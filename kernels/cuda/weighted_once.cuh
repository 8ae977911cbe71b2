// One pass with any weights. A thread makes WIDE x ROWS cells, and hands each row that it loads to
// all of those that need it. Columns on either side come through the L1 cache.
#include "cuda/filter.cuh"

// `load` fills the window of a row, given its height above the first of the cells.
template <int ROWS, typename Load>
INLINE void weigh_cells(const context *ctx, const sweep_arguments &a, int i, int j, int end,
                        Load load) {
  pack<WIDE> sums[ROWS] = {};
  UNROLL for (int up = -RADIUS; up < ROWS + RADIUS; up++) {
    real window[WIDE + 2 * RADIUS];
    load(up, window);
    UNROLL for (int r = 0; r < ROWS; r++) {
      if (up - r < -RADIUS || up - r > RADIUS)
        continue;
      UNROLL for (int n = 0; n < WIDE; n++) sums[r].value[n] = add_weighted_row(
          KIND, RADIUS, weights_of(a), up - r, &window[RADIUS + n], sums[r].value[n]);
    }
  }
  // The last pack of a row may spill into its padding.
  UNROLL for (int r = 0; r < ROWS; r++) {
    if (j + r < end)
      *(pack<WIDE> *)(row_of(a.to, ctx->patch.pitch, j + r) + i) = sums[r];
  }
}

INLINE void load_window(const real *own, real *window) {
  constexpr int WEST = RADIUS == 3 ? 4 : RADIUS;
  real west[WEST];
  load_values<WEST>(own - WEST, west);
  UNROLL for (int n = 0; n < RADIUS; n++) window[n] = west[WEST - RADIUS + n];
  load_values<WIDE + RADIUS>(own, window + RADIUS);
}

// With every row and column brought inside.
template <int ROWS>
INLINE void weigh_at_edge(const context *ctx, const sweep_arguments &a, int i, int first, int end) {
  int columns[WIDE + 2 * RADIUS], rows[ROWS + 2 * RADIUS];
  UNROLL for (int n = 0; n < WIDE + 2 * RADIUS; n++) columns[n] =
      column_inside(ctx, i + n - RADIUS);
#pragma unroll 1
  for (int j = first; j < end; j += ROWS) {
    UNROLL for (int n = 0; n < ROWS + 2 * RADIUS; n++) rows[n] =
        any_row_inside(ctx, least_int(j + n - RADIUS, end - 1 + RADIUS));
    weigh_cells<ROWS>(ctx, a, i, j, end, [&](int up, real *window) {
      const real *values = row_of(a.from, ctx->patch.pitch, rows[RADIUS + up]);
      UNROLL for (int n = 0; n < WIDE + 2 * RADIUS; n++) window[n] = values[columns[n]];
    });
  }
}

// Those that are closer to their arithmetic bound gain more from registers than from threads.
ENTRY(sweep_arguments, ONCE_THREADS,
      (RADIUS == 3 && IS_SINGLE) || (RADIUS > 1 && KIND == STENCIL_MIRRORED) ? 1 : 2) {
  constexpr int ROWS = weighted_rows(RADIUS);
  const int i = blockIdx.x * at.shape.width + threadIdx.x * WIDE,
            first = tile_row() * at.shape.height;
  const int end = least_int(first + at.shape.height, ctx->patch.rows);
  if (i >= ctx->patch.grid.nx)
    return;
  const bool has_columns =
      __all_sync(__activemask(), i >= RADIUS && i + WIDE + RADIUS <= ctx->patch.grid.nx);
  for (int j = first + threadIdx.y * ROWS; j < end; j += blockDim.y * ROWS) {
    if (has_columns && j >= RADIUS && j + ROWS + RADIUS <= ctx->patch.rows) {
      const real *own = ((const real *)a.from) + cell_offset(ctx, i, j);
      weigh_cells<ROWS>(ctx, a, i, j, end, [&](int up, real *window) {
        load_window(row_of(own, ctx->patch.pitch, up), window);
      });
      continue;
    }
    weigh_at_edge<RADIUS == 1 ? ROWS : 1>(ctx, a, i, j, least_int(j + ROWS, end));
  }
}
