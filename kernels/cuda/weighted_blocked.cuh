// Several passes with any weights, in one sweep through memory.
//
// Unsymmetric weights need the mirror taken anew on every pass. So one kernel makes the cells that
// no side reaches, and knows nothing of sides; a small one makes the frame round them.
#include "cuda/filter.cuh"

constexpr int CELLS = 2 * WIDE; // of a row, in each thread

// Takes a pass's newest row, and leaves in its place the row whose sums that completes.
INLINE void weigh_row(const rounded_weights *weights, real (&row)[CELLS],
                      real (&sums)[2 * RADIUS][CELLS]) {
  real window[CELLS + 2 * RADIUS];
  UNROLL for (int n = 0; n < RADIUS; n++) {
    window[n] = __shfl_up_sync(WHOLE_WARP, row[CELLS - RADIUS + n], 1);
    window[RADIUS + CELLS + n] = __shfl_down_sync(WHOLE_WARP, row[n], 1);
  }
  UNROLL for (int n = 0; n < CELLS; n++) window[RADIUS + n] = row[n];
  UNROLL for (int taken = 2 * RADIUS; taken >= 0; taken--) {
    UNROLL for (int n = 0; n < CELLS; n++) {
      (taken == 2 * RADIUS ? row : sums[taken])[n] =
          add_weighted_row(KIND, RADIUS, weights, taken - RADIUS, &window[RADIUS + n],
                           taken > 0 ? sums[taken - 1][n] : 0);
    }
  }
}

// Each warp marches up a strip, with every pass's unfinished sums in registers.
ENTRY(sweep_arguments, FILTER_WARPS *WARP) {
  constexpr int REACH = RADIUS * PASSES, STRIP = weighted_strip(REACH, WIDE), PREFETCHED_AHEAD = 4;
  const int nx = ctx->patch.grid.nx, tile_start = blockIdx.x * at.shape.width;
  const int start = tile_start + threadIdx.y * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + at.shape.width), nx);
  const int first = max(tile_row() * at.shape.height, REACH);
  const int end = least_int((tile_row() + 1) * at.shape.height, ctx->patch.rows - REACH);
  if (start >= stop || first >= end)
    return;
  const int i = start - aligned_up(REACH, WIDE) + threadIdx.x * CELLS;
  const ptrdiff_t stride = cell_offset(ctx, 0, 1);
  const real *input = ((const real *)a.from) +
                      cell_offset(ctx, least_int(i, (nx - 1) / WIDE * WIDE), first - REACH);
  real *output = ((real *)a.to) + cell_offset(ctx, i, first - 2 * REACH);

  real sums[PASSES][2 * RADIUS][CELLS] = {}, next[CELLS], row[CELLS];
  load_values<CELLS>(input, next);
#pragma unroll 2
  for (int left = end - first + 2 * REACH; left > 0; left--, output += stride) {
    UNROLL for (int n = 0; n < CELLS; n++) row[n] = next[n];
    input += left > 1 ? stride : 0;
    load_values<CELLS>(input, next);
    prefetch(input + PREFETCHED_AHEAD * stride, left > PREFETCHED_AHEAD + 1);
    UNROLL for (int pass = 0; pass < PASSES; pass++) weigh_row(weights_of(a), row, sums[pass]);
    UNROLL for (int n = 0; n < CELLS; n += WIDE) {
      if (left <= end - first && i + n >= start && i + n < stop)
        store_streaming(output + n, &row[n]);
    }
  }
}
