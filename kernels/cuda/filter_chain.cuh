// Several passes of the filter in one trip through memory.
//
// A warp marches up a strip. Each lane keeps two rows of CELLS columns for every pass in registers
// and gets the columns on either side by shuffle. A row read from memory falls through all the
// passes, one row further behind at each. The outermost PASSES columns go wrong and are dropped.
#ifndef FLOWINIT_CUDA_FILTER_CHAIN_CUH
#define FLOWINIT_CUDA_FILTER_CHAIN_CUH

#include "numerics/stencil.h"
#include "tiles.cuh"

namespace {

constexpr int CHAIN_THREADS = 256, CELLS = 4, ROWS_AHEAD = 3;
constexpr int UNROLLED = 3; // after three rows the registers are back in their roles, with no moves

// Rounded up to keep the stores aligned.
constexpr __host__ __device__ int chain_halo(int passes) {
  return (passes + WIDE - 1) / WIDE * WIDE;
}
constexpr __host__ __device__ int chain_strip(int passes) {
  return WARP * CELLS - 2 * chain_halo(passes);
}

DEVICE void get_outer_columns(real (&row)[CELLS + 2]) {
  row[0] = __shfl_up_sync(WHOLE_WARP, row[CELLS], 1);
  row[CELLS + 1] = __shfl_down_sync(WHOLE_WARP, row[1], 1);
}

template <stencil_kind STENCIL, int PASSES>
__global__ void __launch_bounds__(CHAIN_THREADS)
    filter_chain(band b, const void *__restrict__ from, void *__restrict__ to, tile shape) {
  constexpr int STRIP = chain_strip(PASSES);
  // Where registers run short, the older row's outer columns are shuffled in again, not kept.
  constexpr bool FORGETS = PASSES * sizeof(real) > 48;
  const int tile_start = blockIdx.x * shape.width, start = tile_start + threadIdx.x / WARP * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + shape.width), b.grid.nx);
  const int first = tile_row() * shape.height, end = least_int(first + shape.height, b.rows);
  if (start >= stop || first >= end)
    return;

  const int i = start - chain_halo(PASSES) + threadIdx.x % WARP * CELLS;
  int column[CELLS], room[CELLS / WIDE];
  UNROLL for (int n = 0; n < CELLS; n++) column[n] = fold_column(&b, i + n);
  UNROLL for (int n = 0; n < CELLS; n += WIDE) room[n / WIDE] = i + n < start ? 0 : stop - (i + n);

  real south[PASSES][CELLS + 2] = {}, middle[PASSES][CELLS + 2] = {}, loaded[CELLS];
  const int last = end + PASSES - 1;
  const auto load = [&](int j) {
    const real *row = row_of(from, b.pitch, fold_row(&b, least_int(j, last)));
    UNROLL for (int n = 0; n < CELLS; n++) loaded[n] = row[column[n]];
    prefetch(row + column[0] + ROWS_AHEAD * (b.pitch / sizeof(real)),
             j >= 0 && j + ROWS_AHEAD < end);
  };

  load(first - PASSES);
  for (int batch = first - PASSES; batch <= last; batch += UNROLLED) {
    UNROLL for (int offset = 0; offset < UNROLLED; offset++) {
      const int j = batch + offset;
      real values[CELLS];
      UNROLL for (int n = 0; n < CELLS; n++) values[n] = loaded[n];
      load(j + 1);
      UNROLL for (int pass = 0; pass < PASSES; pass++) {
        real north[CELLS + 2];
        UNROLL for (int n = 0; n < CELLS; n++) north[n + 1] = values[n];
        if (FORGETS)
          get_outer_columns(south[pass]);
        if (FORGETS && pass < 2) // just enough more to leave nothing spilled
          get_outer_columns(middle[pass]);
        get_outer_columns(north);
        UNROLL for (int n = 0; n < CELLS; n++) values[n] =
            smoothed(STENCIL, &south[pass][n + 1], &middle[pass][n + 1], &north[n + 1]);
        UNROLL for (int n = 0; n < CELLS + 2; n++) {
          south[pass][n] = middle[pass][n];
          middle[pass][n] = north[n];
        }
      }
      const int done = j - PASSES;
      UNROLL for (int n = 0; n < CELLS; n += WIDE) {
        pack<WIDE> result;
        UNROLL for (int m = 0; m < WIDE; m++) result.value[m] = values[n + m];
        // Whole packs keep branches out of this loop. The last may spill into the row's padding.
        if (done >= first && done < end && room[n / WIDE] > 0)
          *(pack<WIDE> *)(row_of(to, b.pitch, done) + i + n) = result;
      }
    }
  }
}

} // namespace
#endif
