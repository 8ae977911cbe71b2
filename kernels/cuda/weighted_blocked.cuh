// Several passes with any weights, in one sweep through memory.
//
// Unsymmetric weights need the mirror taken anew on every pass. So one kernel makes the cells that
// no side reaches, and knows nothing of sides; a small one makes the frame round them.
#ifndef FLOWINIT_CUDA_WEIGHTED_BLOCKED_CUH
#define FLOWINIT_CUDA_WEIGHTED_BLOCKED_CUH

#include "weighted_once.cuh"

namespace {

constexpr int CELLS = 2 * WIDE; // of a row, in each thread
constexpr int MOST_WARPS = 8, DEEPEST_REACH = 12;

// The columns on each side of a strip that go wrong, rounded up to keep the accesses aligned.
constexpr __host__ __device__ int margin_of(int reach) { return (reach + WIDE - 1) / WIDE * WIDE; }

constexpr __host__ __device__ int strip_of(int reach) {
  return WARP * CELLS - 2 * margin_of(reach);
}

// Takes a pass's newest row, and leaves in its place the row whose sums that completes.
template <stencil_kind KIND, int RADIUS>
DEVICE void weigh_row(const rounded_weights *weights, real (&row)[CELLS],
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
template <stencil_kind KIND, int RADIUS, int PASSES>
__global__ void __launch_bounds__(MOST_WARPS *WARP)
    weigh_interior(const __grid_constant__ weighted_job job) {
  constexpr int REACH = RADIUS * PASSES, STRIP = strip_of(REACH), PREFETCHED_AHEAD = 4;
  const int nx = job.sub.grid.nx, tile_start = blockIdx.x * job.shape.width;
  const int start = tile_start + threadIdx.y * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + job.shape.width), nx);
  const int first = max(tile_row() * job.shape.height, REACH);
  const int end = least_int((tile_row() + 1) * job.shape.height, job.sub.rows - REACH);
  if (start >= stop || first >= end)
    return;
  const int i = start - margin_of(REACH) + threadIdx.x * CELLS;
  const ptrdiff_t stride = cell_offset(&job.sub, 0, 1);
  const real *input =
      job.from + cell_offset(&job.sub, least_int(i, (nx - 1) / WIDE * WIDE), first - REACH);
  real *output = job.to + cell_offset(&job.sub, i, first - 2 * REACH);

  real sums[PASSES][2 * RADIUS][CELLS] = {}, next[CELLS], row[CELLS];
  load_values<CELLS>(input, next);
#pragma unroll 2
  for (int left = end - first + 2 * REACH; left > 0; left--, output += stride) {
    UNROLL for (int n = 0; n < CELLS; n++) row[n] = next[n];
    input += left > 1 ? stride : 0;
    load_values<CELLS>(input, next);
    prefetch(input + PREFETCHED_AHEAD * stride, left > PREFETCHED_AHEAD + 1);
    UNROLL for (int pass = 0; pass < PASSES; pass++)
        weigh_row<KIND, RADIUS>(&job.weights, row, sums[pass]);
    UNROLL for (int n = 0; n < CELLS; n += WIDE) {
      if (left <= end - first && i + n >= start && i + n < stop)
        store_streaming(output + n, &row[n]);
    }
  }
}

constexpr int FRAME_PIECE = 56, FRAME_THREADS = 256;

DEVICE int mirrored(int n, int count) { return n < 0 ? -1 - n : n < count ? n : 2 * count - 1 - n; }

// A block takes a piece of one side, with all that it depends on, for a small grid of its own with
// mirrors all round. Where that is no mirror of the real grid, what goes wrong is dropped.
template <stencil_kind KIND, int RADIUS>
__global__ void __launch_bounds__(FRAME_THREADS)
    weigh_frame(const __grid_constant__ weighted_job job) {
  __shared__ real planes[2][3 * DEEPEST_REACH * (FRAME_PIECE + 2 * DEEPEST_REACH)];
  const subdomain *sub = &job.sub;
  const int reach = RADIUS * job.passes, which = blockIdx.y, along = blockIdx.x * FRAME_PIECE;
  const int length = which < BOTTOM ? sub->rows : sub->grid.nx,
            breadth = which < BOTTOM ? sub->grid.nx : sub->rows;
  if (along >= length)
    return;
  const span piece = {along, least_int(FRAME_PIECE, length - along)},
             edge = {which % 2 ? breadth - reach : 0, reach};
  const span own_x = which < BOTTOM ? edge : piece, own_y = which < BOTTOM ? piece : edge;
  const span x = widened(sub, LEFT, own_x, reach), y = widened(sub, BOTTOM, own_y, reach);
  for (int n = threadIdx.x; n < x.count * y.count; n += FRAME_THREADS)
    planes[0][n] = job.from[cell_offset(sub, fold_column(sub, x.first + n % x.count),
                                        fold_row(sub, y.first + n / x.count))];

  const int i = threadIdx.x % x.count, rows_at_once = FRAME_THREADS / x.count;
  const int lowest = threadIdx.x / x.count < rows_at_once ? threadIdx.x / x.count : y.count;
  for (int pass = 0; pass < job.passes; pass++) {
    __syncthreads();
    for (int j = lowest; j < y.count; j += rows_at_once) {
      real sum = 0, window[2 * RADIUS + 1];
      UNROLL_STENCIL for (int b = -RADIUS; b <= RADIUS; b++) {
        const real *row = planes[pass % 2] + mirrored(j + b, y.count) * x.count;
        UNROLL_STENCIL for (int a = -RADIUS; a <= RADIUS; a++) window[RADIUS + a] =
            row[mirrored(i + a, x.count)];
        sum = add_weighted_row(KIND, RADIUS, &job.weights, b, &window[RADIUS], sum);
      }
      planes[1 - pass % 2][j * x.count + i] = sum;
      if (pass == job.passes - 1 && (unsigned)(x.first + i - own_x.first) < own_x.count &&
          (unsigned)(y.first + j - own_y.first) < own_y.count)
        job.to[cell_offset(sub, x.first + i, y.first + j)] = sum;
    }
  }
}

} // namespace

#endif
