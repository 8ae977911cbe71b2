// The sources before a stage, and what is left of a step after its march. A thread takes a column
// of its tile, so that few raise the speed.
#include "physics/sources.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = 64;

struct source_job {
  subdomain sub;
  gas g;
  planes p, results;
  scheme s;
  step_clock *clock;
  int height;
};

template <bool IS_AFTER>
__global__ void source_kernel(const __grid_constant__ source_job job) {
  await_earlier_kernel();
  if (!__all_sync(WHOLE_WARP, takes_step(job.clock, &job.s)))
    return;
  const step_clock now = *job.clock;
  const int i = blockIdx.x * THREADS + threadIdx.x, first = tile_row() * job.height;
  real fastest = 0;
  for (int j = first; j < least_int(first + job.height, job.sub.rows) && i < job.sub.grid.nx; j++)
    fastest =
        greater(fastest, IS_AFTER ? complete_step(&job.sub, job.g, &job.p, &job.results, &job.s,
                                                  plan_step(now, &job.sub, &job.s), i, 1, j)
                                  : find_sources(&job.sub, job.g, &job.p, &job.s, now, i, 1, j));
  raise_to_warp_maximum(IS_AFTER ? &job.clock[1].speed : &job.clock->source_speed, fastest);
}

template <bool IS_AFTER>
void run(device *d, const subdomain *sub, const planes *p, const scheme *s, step_clock *clock) {
  const int height = least_int(divide_up(sub->rows, 512), 16);
  launch<OVERLAPPED>(d, "starting the kernel for sources", source_kernel<IS_AFTER>,
                     blocks_for(sub->grid.nx, sub->rows, {THREADS, height}), THREADS,
                     source_job{*sub, gas_of(sub), *p, results_of(p), *s, clock, height});
}

} // namespace

void OPERATION(find_sources)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                             step_clock *clock) {
  run<false>(d, sub, p, s, clock);
}

void OPERATION(complete_step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                              step_clock *clock) {
  run<true>(d, sub, p, s, clock);
}
