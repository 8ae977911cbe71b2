// An initial state made of formulas. A thread takes cells a block apart, so stores coalesce.
#define FORMULA_LANES 4
#include "physics/initial_condition.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 128;

template <bool AVERAGED, bool IS_PLAIN>
__global__ void __launch_bounds__(THREADS)
    initial_kernel(const __grid_constant__ subdomain sub, gas g, const __grid_constant__ planes p,
                   const __grid_constant__ initial_condition s, block at) {
  const int i = at.i + blockIdx.x * THREADS * FORMULA_LANES + threadIdx.x, j = at.j + tile_row();
  if (i < sub.grid.nx && j < at.j + at.height)
    initialize_cells(&sub, g, &p, &s, IS_PLAIN ? AVERAGED : s.samples > 1, IS_PLAIN, nullptr, i,
                     THREADS, j);
}

} // namespace

void OPERATION(initialize)(device *d, const subdomain *sub, const planes *p,
                           const initial_condition *s, block at) {
  launch(d, "starting the formula kernel",
         !s->is_plain     ? initial_kernel<true, false>
         : s->samples > 1 ? initial_kernel<true, true>
                          : initial_kernel<false, true>,
         blocks_for(at.width, at.height, {THREADS * FORMULA_LANES, 1}), THREADS, *sub, gas_of(sub),
         *p, *s, at);
}
