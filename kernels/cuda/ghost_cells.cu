// The ghost cells before a step: one thread each.
#include "physics/ghost_cells.h"
#include "physics/time_step.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 64;

__global__ void ghost_kernel(const __grid_constant__ subdomain sub, gas g, planes p,
                             const __grid_constant__ scheme s, step_clock *clock) {
  await_earlier_kernel();
  const step_clock now = {clock->time, clock->speed, 0}; // other blocks are raising the third
  if (!is_running(now, &s))
    return;
  const int n = blockIdx.x * THREADS + threadIdx.x;
  raise_to_warp_maximum(&clock->inflow_speed, n < ghost_cell_count(&sub)
                                                  ? fill_ghost_cell(&sub, g, &p, &s, now.time, n)
                                                  : 0);
}

} // namespace

void OPERATION(fill_ghost_cells)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                                 step_clock *clock) {
  launch<OVERLAPPED>(d, "starting the boundary kernel", ghost_kernel,
                     divide_up(ghost_cell_count(sub), THREADS), THREADS, *sub, gas_of(sub), *p, *s,
                     clock);
}
