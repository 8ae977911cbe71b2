// One pass of the filter, which memory bounds.
#ifndef FLOWINIT_CUDA_FILTER_ONCE_CUH
#define FLOWINIT_CUDA_FILTER_ONCE_CUH

#include "physics/filter_stencil.h"
#include "tiles.cuh"

namespace {

// A thread makes WIDE x ROWS cells at a time, with all its loads in flight together. The columns
// on either side come through the L1 cache, where its neighbours' loads have put them.
template <stencil_kind STENCIL, int ROWS>
__global__ void __launch_bounds__(512)
    filter_once(subdomain sub, const void *__restrict__ from, void *__restrict__ to, tile shape) {
  const int nx = sub.grid.nx, first = tile_row() * shape.height;
  const int end = least_int(first + shape.height, sub.rows);
  const int i = blockIdx.x * shape.width + threadIdx.x * WIDE;
  if (i >= nx)
    return;
  const bool wraps = sub.sides[LEFT] == SIDE_PERIODIC;
  const int room = least_int(nx - i, WIDE);
  const int west = i > 0 ? i - 1 : wraps ? nx - 1 : 0;
  const int east = i + room < nx ? i + room : wraps ? 0 : nx - 1;
  const int below = fold_row(&sub, -1), above = fold_row(&sub, sub.rows);

  for (int j = first + threadIdx.y * ROWS; j < end; j += blockDim.y * ROWS) {
    real window[ROWS + 2][WIDE + 2];
    UNROLL for (int r = 0; r < ROWS + 2; r++) {
      const int wanted = j + r - 1;
      const real *row = row_of(from, sub.pitch,
                               wanted < 0          ? below
                               : wanted < sub.rows ? wanted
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
          smoothed(STENCIL, &window[r][n + 1], &window[r + 1][n + 1], &window[r + 2][n + 1]);
      store_pack(row_of(to, sub.pitch, j + r) + i, result, j + r < end ? room : 0);
    }
  }
}

template <stencil_kind STENCIL>
__global__ void __launch_bounds__(MAX_THREADS)
    filter_plain(subdomain sub, const void *from, void *to, tile shape) {
  for_my_rows(sub.grid.nx, sub.rows, shape.height, 1, [&](int i, int j) {
    row_of(to, sub.pitch, j)[i] = smoothed_cell(STENCIL, &sub, from, i, j);
  });
}

} // namespace
#endif
