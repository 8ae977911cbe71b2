// Totals, fastest signal and first bad cell: one warp per row.
#include "physics/reduction.h"
#include "tiles.cuh"

namespace {

static_assert(REDUCTION_LANES == WARP, "a lane reduces one part of the row");

__global__ void reduction_kernel(const __grid_constant__ subdomain sub, gas g,
                                 const __grid_constant__ planes p, int first_row,
                                 row_reduction *reductions) {
  const int nx = sub.grid.nx;

  row_reduction part = empty_reduction(nx);
#pragma unroll 2
  for (int i = threadIdx.x; i < nx; i += WARP)
    reduce_cell(&sub, g, &p, i, first_row + blockIdx.x, &part);
  for (int half = WARP / 2; half > 0; half /= 2) {
    row_reduction other = {};
    EACH_TOTAL(&sub.mixture) { other.total[v] = __shfl_xor_sync(WHOLE_WARP, part.total[v], half); }
    other.speed = __shfl_xor_sync(WHOLE_WARP, part.speed, half);
    other.diffusive_speed = __shfl_xor_sync(WHOLE_WARP, part.diffusive_speed, half);
    other.cancellation = __shfl_xor_sync(WHOLE_WARP, part.cancellation, half);
    other.first_bad = __shfl_xor_sync(WHOLE_WARP, (int)part.first_bad, half);
    merge_reductions(&sub.mixture, &part, &other);
  }
  if (threadIdx.x == 0)
    reductions[blockIdx.x] = part;
}

} // namespace

void OPERATION(reduce)(device *d, const subdomain *sub, const planes *p, span rows,
                       row_reduction *reductions) {
  launch(d, "starting the reduction kernel", reduction_kernel, rows.count, WARP, *sub, gas_of(sub),
         *p, rows.first, reductions);
}
