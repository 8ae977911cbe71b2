// One pass with any weights. A thread makes WIDE x ROWS cells, and hands each row that it loads to
// all of those that need it. Columns on either side come through the L1 cache.
#ifndef FLOWINIT_CUDA_WEIGHTED_ONCE_CUH
#define FLOWINIT_CUDA_WEIGHTED_ONCE_CUH

#include "physics/cells.h"
#include "physics/filter_weighted.h"
#include "tiles.cuh"

namespace {

constexpr int ONCE_THREADS = 512;

struct weighted_job {
  subdomain sub;
  rounded_weights weights;
  const real *from;
  real *to;
  tile shape;
  int passes;
};

// `load` fills the window of a row, given its height above the first of the cells.
template <stencil_kind KIND, int RADIUS, int ROWS, typename Load>
DEVICE void weigh_cells(const weighted_job &job, int i, int j, int end, Load load) {
  pack<WIDE> sums[ROWS] = {};
  UNROLL for (int up = -RADIUS; up < ROWS + RADIUS; up++) {
    real window[WIDE + 2 * RADIUS];
    load(up, window);
    UNROLL for (int r = 0; r < ROWS; r++) {
      if (up - r < -RADIUS || up - r > RADIUS)
        continue;
      UNROLL for (int n = 0; n < WIDE; n++) sums[r].value[n] = add_weighted_row(
          KIND, RADIUS, &job.weights, up - r, &window[RADIUS + n], sums[r].value[n]);
    }
  }
  // The last pack of a row may spill into its padding.
  UNROLL for (int r = 0; r < ROWS; r++) {
    if (j + r < end)
      *(pack<WIDE> *)(row_of(job.to, job.sub.pitch, j + r) + i) = sums[r];
  }
}

// Loads COUNT values from an aligned address, with the widest loads.
template <int COUNT>
DEVICE void load_values(const real *__restrict__ from, real *to) {
  constexpr int FIRST = COUNT >= WIDE ? WIDE : COUNT == 3 ? 4 : COUNT;
  const pack<FIRST> loaded = *(const pack<FIRST> *)from;
  UNROLL for (int n = 0; n < FIRST && n < COUNT; n++) to[n] = loaded.value[n];
  if constexpr (COUNT > FIRST)
    load_values<COUNT - FIRST>(from + FIRST, to + FIRST);
}

template <int RADIUS>
DEVICE void load_window(const real *own, real *window) {
  constexpr int WEST = RADIUS == 3 ? 4 : RADIUS;
  real west[WEST];
  load_values<WEST>(own - WEST, west);
  UNROLL for (int n = 0; n < RADIUS; n++) window[n] = west[WEST - RADIUS + n];
  load_values<WIDE + RADIUS>(own, window + RADIUS);
}

// With every row and column folded.
template <stencil_kind KIND, int RADIUS, int ROWS>
DEVICE void weigh_at_edge(const weighted_job &job, int i, int first, int end) {
  int columns[WIDE + 2 * RADIUS], rows[ROWS + 2 * RADIUS];
  UNROLL for (int n = 0; n < WIDE + 2 * RADIUS; n++) columns[n] =
      fold_column(&job.sub, i + n - RADIUS);
#pragma unroll 1
  for (int j = first; j < end; j += ROWS) {
    UNROLL for (int n = 0; n < ROWS + 2 * RADIUS; n++) rows[n] =
        fold_any_row(&job.sub, least_int(j + n - RADIUS, end - 1 + RADIUS));
    weigh_cells<KIND, RADIUS, ROWS>(job, i, j, end, [&](int up, real *window) {
      const real *values = row_of(job.from, job.sub.pitch, rows[RADIUS + up]);
      UNROLL for (int n = 0; n < WIDE + 2 * RADIUS; n++) window[n] = values[columns[n]];
    });
  }
}

// Those that are closer to their arithmetic bound gain more from registers than from threads.
template <stencil_kind KIND, int RADIUS, int ROWS>
__global__ void
__launch_bounds__(ONCE_THREADS,
                  (RADIUS == 3 && IS_SINGLE) || (RADIUS > 1 && KIND == STENCIL_MIRRORED) ? 1 : 2)
    weigh_once(const __grid_constant__ weighted_job job) {
  const subdomain *sub = &job.sub;
  const int i = blockIdx.x * job.shape.width + threadIdx.x * WIDE,
            first = tile_row() * job.shape.height;
  const int end = least_int(first + job.shape.height, sub->rows);
  if (i >= sub->grid.nx)
    return;
  const bool has_columns =
      __all_sync(__activemask(), i >= RADIUS && i + WIDE + RADIUS <= sub->grid.nx);
  for (int j = first + threadIdx.y * ROWS; j < end; j += blockDim.y * ROWS) {
    if (has_columns && j >= RADIUS && j + ROWS + RADIUS <= sub->rows) {
      const real *own = job.from + cell_offset(sub, i, j);
      weigh_cells<KIND, RADIUS, ROWS>(job, i, j, end, [&](int up, real *window) {
        load_window<RADIUS>(row_of(own, sub->pitch, up), window);
      });
      continue;
    }
    weigh_at_edge<KIND, RADIUS, RADIUS == 1 ? ROWS : 1>(job, i, j, least_int(j + ROWS, end));
  }
}

template <stencil_kind KIND, int RADIUS>
__global__ void __launch_bounds__(MAX_THREADS)
    weigh_plainly(const __grid_constant__ weighted_job job) {
  for_my_rows(job.sub.grid.nx, job.sub.rows, job.shape.height, 1, [&](int i, int j) {
    job.to[cell_offset(&job.sub, i, j)] =
        weighted_cell(KIND, RADIUS, &job.weights, &job.sub, job.from, i, j);
  });
}

} // namespace

#endif
