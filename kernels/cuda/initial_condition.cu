// An initial state made of formulas. A thread takes cells a block apart, so stores coalesce.
#define FORMULA_LANES 4
#include "physics/initial_condition.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 128;

template <bool AVERAGED>
__global__ void __launch_bounds__(THREADS)
    initial_kernel(subdomain sub, gas g, planes p, initial_condition s, block at) {
  const int i = at.i + blockIdx.x * THREADS * FORMULA_LANES + threadIdx.x, j = at.j + tile_row();
  if (i < sub.grid.nx && j < at.j + at.height)
    initialize_cells(&sub, g, &p, &s, AVERAGED, i, THREADS, j);
}

} // namespace

void OPERATION(initialize)(device *d, const subdomain *sub, const planes *p,
                           const initial_condition *s, block at) {
  launch(d, "starting the formula kernel",
         s->samples > 1 ? initial_kernel<true> : initial_kernel<false>,
         blocks_for(at.width, at.height, {THREADS * FORMULA_LANES, 1}), THREADS, *sub, gas_of(sub),
         *p, *s, at);
}
