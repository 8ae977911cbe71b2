// One pass of the filter, which memory bounds.
#include "cuda/filter.cuh"

// A thread makes WIDE x ROWS cells at a time, with all its loads in flight together. The columns
// on either side come through the L1 cache, where its neighbours' loads have put them.
ENTRY(sweep_arguments, ONCE_THREADS, 2) {
  constexpr int ROWS = weighted_rows(1);
  const void *__restrict__ from = a.from;
  void *__restrict__ to = a.to;
  const tile shape = at.shape;
  const int nx = ctx->patch.grid.nx, first = tile_row() * shape.height;
  const int end = least_int(first + shape.height, ctx->patch.rows);
  const int i = blockIdx.x * shape.width + threadIdx.x * WIDE;
  if (i >= nx)
    return;
  const bool wraps = ctx->patch.sides[LEFT] == SIDE_PERIODIC;
  const int room = least_int(nx - i, WIDE);
  const int west = i > 0 ? i - 1 : wraps ? nx - 1 : 0;
  const int east = i + room < nx ? i + room : wraps ? 0 : nx - 1;
  const int below = row_inside(ctx, -1), above = row_inside(ctx, ctx->patch.rows);

  for (int j = first + threadIdx.y * ROWS; j < end; j += blockDim.y * ROWS) {
    real window[ROWS + 2][WIDE + 2];
    UNROLL for (int r = 0; r < ROWS + 2; r++) {
      const int wanted = j + r - 1;
      const real *row = row_of(from, ctx->patch.pitch,
                               wanted < 0                 ? below
                               : wanted < ctx->patch.rows ? wanted
                                                          : above);
      const pack<WIDE> middle = *(const pack<WIDE> *)(row + i);
      window[r][0] = row[west];
      window[r][WIDE + 1] = row[east];
      UNROLL for (int n = 0; n < WIDE; n++) window[r][n + 1] =
          n == 0 || n < room ? middle.value[n] : window[r][WIDE + 1];
    }
    UNROLL for (int r = 0; r < ROWS; r++) {
      pack<WIDE> result;
      UNROLL for (int n = 0; n < WIDE; n++) result.value[n] =
          smoothed(KIND, &window[r][n + 1], &window[r + 1][n + 1], &window[r + 2][n + 1]);
      store_pack(row_of(to, ctx->patch.pitch, j + r) + i, result, j + r < end ? room : 0);
    }
  }
}
