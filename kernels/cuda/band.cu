// The band of cells round the bodies: one thread each.
#include "physics/band.h"
#include "tiles.cuh"

namespace {

constexpr int THREADS = WARP; // the band is short, so spread it over every multiprocessor

struct band_job {
  subdomain sub;
  gas g;
  planes p;
  scheme s;
  step_clock *clock;
};

template <band_stage STAGE>
__global__ void band_kernel(const __grid_constant__ band_job job) {
  const boundary b = {&job.sub, &job.p, &job.s, job.g};
  const int n = blockIdx.x * THREADS + threadIdx.x;
  // The first stage reads nothing that the march before it writes, so it need not wait for that.
  const bool is_early = STAGE == BAND_RECONSTRUCT && !job.s.marks;
  if (!is_early)
    await_earlier_kernel();
  const bool is_wanted = STAGE == BAND_LOADS || takes_step(job.clock, &job.s);
  const real speed =
      is_wanted && n < job.sub.bodies.count
          ? work_in_band(&b, STAGE, STAGE == BAND_LOADS ? step_clock{} : *job.clock, n)
          : 0;
  if (is_early) // the next stage must
    await_earlier_kernel();
  if (STAGE == BAND_REDISTRIBUTE && measures_speed(&job.sub, &job.s))
    raise_to_warp_maximum(&job.clock[1].speed, speed);
}

__global__ void force_kernel(const __grid_constant__ subdomain sub, int count, double *forces) {
  const int n = blockIdx.x * THREADS + threadIdx.x;
  await_earlier_kernel();
  if (n < count)
    forces[n] = force_in_row(&sub, n);
}

__global__ void cut_cell_kernel(const __grid_constant__ subdomain sub, gas g,
                                const __grid_constant__ planes p,
                                const __grid_constant__ initial_condition s) {
  const int n = blockIdx.x * THREADS + threadIdx.x;
  if (n < sub.bodies.count)
    initialize_band_cell(&sub, g, &p, &s, n);
}

// A rank may have none of the band.
int blocks_for_band(const subdomain *sub) { return sub->bodies.count / THREADS + 1; }

} // namespace

void OPERATION(step_band)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                          step_clock *clock, band_stage stage) {
  void (*const kernels[])(band_job) = {band_kernel<BAND_RECONSTRUCT>, band_kernel<BAND_UPDATE>,
                                       band_kernel<BAND_MERGE>, band_kernel<BAND_REDISTRIBUTE>,
                                       band_kernel<BAND_LOADS>};
  launch<OVERLAPPED>(d, "starting the kernel for cut cells", kernels[stage], blocks_for_band(sub),
                     THREADS, band_job{*sub, gas_of(sub), *p, *s, clock});
}

void OPERATION(measure_walls)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                              int count, double *forces) {
  OPERATION(step_band)(d, sub, p, s, nullptr, BAND_LOADS);
  launch<OVERLAPPED>(d, "starting the kernel for forces", force_kernel, divide_up(count, THREADS),
                     THREADS, *sub, count, forces);
}

void OPERATION(initialize_cut_cells)(device *d, const subdomain *sub, const planes *p,
                                     const initial_condition *s) {
  launch(d, "starting the formula kernel for cut cells", cut_cell_kernel, blocks_for_band(sub),
         THREADS, *sub, gas_of(sub), *p, *s);
}
