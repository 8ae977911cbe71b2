// The ghost cells before a step: one thread each.
#include "numerics/clock.h"
#include "numerics/rim.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 64;

__global__ void rim_kernel(const __grid_constant__ band b, gas g, planes p,
                           const __grid_constant__ scheme s, step_clock *clock) {
  await_earlier_kernel();
  const step_clock now = {clock->time, clock->speed, 0}; // other blocks are raising the third
  if (!is_running(now, &s))
    return;
  const int n = blockIdx.x * THREADS + threadIdx.x;
  raise_to_warp_maximum(&clock->inflow_speed,
                        n < rim_size(&b) ? fill_ghost(&b, g, &p, &s, now.time, n) : 0);
}

} // namespace

void OPERATION(fill_rim)(device *d, const band *b, const planes *p, const scheme *s,
                         step_clock *clock) {
  launch<OVERLAPPED>(d, "starting the boundary kernel", rim_kernel, divide_up(rim_size(b), THREADS),
                     THREADS, *b, gas_of(b), *p, *s, clock);
}
