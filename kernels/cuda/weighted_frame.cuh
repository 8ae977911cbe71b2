// The cells near the sides, which weighted_blocked.cuh leaves.
#include "cuda/filter.cuh"

INLINE int mirrored(int n, int count) { return n < 0 ? -1 - n : n < count ? n : 2 * count - 1 - n; }

// A block takes a piece of one side, with all that it depends on, for a small grid of its own with
// mirrors all round. Where that is no mirror of the real grid, what goes wrong is dropped.
ENTRY(sweep_arguments, FRAME_THREADS) {
  __shared__ real values[2][3 * DEEPEST_REACH * (FRAME_PIECE + 2 * DEEPEST_REACH)];
  const int reach = RADIUS * a.passes, which = blockIdx.y, along = blockIdx.x * FRAME_PIECE;
  const int length = which < BOTTOM ? ctx->patch.rows : ctx->patch.grid.nx,
            breadth = which < BOTTOM ? ctx->patch.grid.nx : ctx->patch.rows;
  if (along >= length)
    return;
  const span piece = {along, least_int(FRAME_PIECE, length - along)},
             edge = {which % 2 ? breadth - reach : 0, reach};
  const span own_x = which < BOTTOM ? edge : piece, own_y = which < BOTTOM ? piece : edge;
  const span x = widened(ctx, LEFT, own_x, reach), y = widened(ctx, BOTTOM, own_y, reach);
  for (int n = threadIdx.x; n < x.count * y.count; n += FRAME_THREADS)
    values[0][n] = ((const real *)a.from)[cell_offset(
        ctx, column_inside(ctx, x.first + n % x.count), row_inside(ctx, y.first + n / x.count))];

  const int i = threadIdx.x % x.count, rows_at_once = FRAME_THREADS / x.count;
  const int lowest = threadIdx.x / x.count < rows_at_once ? threadIdx.x / x.count : y.count;
  for (int pass = 0; pass < a.passes; pass++) {
    __syncthreads();
    for (int j = lowest; j < y.count; j += rows_at_once) {
      real sum = 0, window[2 * RADIUS + 1];
      UNROLL_STENCIL for (int b = -RADIUS; b <= RADIUS; b++) {
        const real *row = values[pass % 2] + mirrored(j + b, y.count) * x.count;
        UNROLL_STENCIL for (int n = -RADIUS; n <= RADIUS; n++) window[RADIUS + n] =
            row[mirrored(i + n, x.count)];
        sum = add_weighted_row(KIND, RADIUS, weights_of(a), b, &window[RADIUS], sum);
      }
      values[1 - pass % 2][j * x.count + i] = sum;
      if (pass == a.passes - 1 && (unsigned)(x.first + i - own_x.first) < own_x.count &&
          (unsigned)(y.first + j - own_y.first) < own_y.count)
        ((real *)a.to)[cell_offset(ctx, x.first + i, y.first + j)] = sum;
    }
  }
}
