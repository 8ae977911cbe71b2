// An initial state made of formulas. A thread takes cells a block apart, so stores coalesce.
#define FORMULA_LANES 4
#include "numerics/paint.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 128;

template <bool AVERAGED>
__global__ void __launch_bounds__(THREADS) paint_kernel(band b, gas g, planes p, scene s) {
  const int i = blockIdx.x * THREADS * FORMULA_LANES + threadIdx.x, j = tile_row();
  if (i < b.grid.nx && j < b.rows)
    paint_cells(&b, g, &p, &s, AVERAGED, i, THREADS, j);
}

} // namespace

void OPERATION(paint)(device *d, const band *b, const planes *p, const scene *s) {
  launch(d, "starting the formula kernel",
         s->samples > 1 ? paint_kernel<true> : paint_kernel<false>,
         blocks_for(b->grid.nx, b->rows, {THREADS * FORMULA_LANES, 1}), THREADS, *b, gas_of(b), *p,
         *s);
}
