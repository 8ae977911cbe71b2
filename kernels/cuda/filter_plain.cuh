// One pass of the filter, with one cell to a thread: the benchmark's baseline.
#include "cuda/filter.cuh"

ENTRY(sweep_arguments, MAX_THREADS) {
  for_my_rows(at, 1, [&](int i, int j) {
    row_of(a.to, ctx->patch.pitch, j)[i] =
        KIND < STENCIL_DENSE ? smoothed_cell(KIND, ctx, a.from, i, j)
                             : weighted_cell(KIND, RADIUS, weights_of(a), ctx, a.from, i, j);
  });
}
