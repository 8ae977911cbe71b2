// The ghost cells before a step: one thread each.
#include "physics/ghost_cells.h"

#include "tiles.cuh"

namespace {

constexpr int THREADS = 64;

__global__ void ghost_kernel(const __grid_constant__ subdomain sub, gas g,
                             const __grid_constant__ planes p, const __grid_constant__ scheme s,
                             step_clock *clock, ghost_pass pass) {
  await_earlier_kernel();
  // In the first pass, other blocks are raising the third.
  const step_clock now = {clock->time, clock->speed,
                          pass == GHOSTS_AT_START ? 0 : clock->inflow_speed, clock->source_speed};
  const boundary b = {&sub, &p, &s, g};
  if (!is_running(now, &s))
    return;
  const int n = blockIdx.x * THREADS + threadIdx.x;
  raise_to_warp_maximum(&clock->inflow_speed,
                        n < ghost_cell_count(&sub) ? fill_ghost_cell(&b, now, pass, n) : 0);
}

} // namespace

void OPERATION(fill_ghost_cells)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                                 step_clock *clock, ghost_pass pass) {
  launch<OVERLAPPED>(d, "starting the boundary kernel", ghost_kernel,
                     divide_up(ghost_cell_count(sub), THREADS), THREADS, *sub, gas_of(sub), *p, *s,
                     clock, pass);
}
