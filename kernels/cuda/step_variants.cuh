// What the files that compile variants of the step's kernel share.
#ifndef FLOWINIT_STEP_VARIANTS_CUH
#define FLOWINIT_STEP_VARIANTS_CUH

#include "physics/ghost_cells.h"
#include "step_kernel.cuh"

tile OPERATION(step_with_features)(device *, const subdomain *, const planes *, const scheme *,
                                   step_clock *, span rows, tile);

namespace {

constexpr int MOST_STEP_THREADS = 512;

template <int ITS_THREADS, int ITS_UNROLLED = 1, bool GENERAL = false>
struct variant {
  static constexpr int THREADS = ITS_THREADS, UNROLLED = ITS_UNROLLED;
  static constexpr bool IS_GENERAL = GENERAL;
};

inline step_job job_for(const subdomain *sub, const planes *p, const scheme *s, step_clock *clock,
                        span rows, tile shape) {
  return {subdomain_for_step(*sub),
          gas_of(sub),
          molar_masses_of(&sub->mixture),
          *p,
          *s,
          clock,
          rows,
          shape};
}

// A variant with more registers takes narrower tiles.
template <typename Variant>
tile launch_step(device *d, step_job job) {
  const auto kernel = step_kernel<Variant>;
  const int nx = job.sub.grid.nx;
  if (job.shape.width == 0)
    job.shape = {STRIP, balanced_height(d, kernel, WARP, divide_up(nx, STRIP), job.rows.count, 64)};
  job.shape.width = least_int(job.shape.width, Variant::THREADS / WARP * STRIP);
  launch<OVERLAPPED>(d, "starting the step kernel", kernel,
                     blocks_for(nx, job.rows.count, job.shape),
                     WARP * divide_up(job.shape.width, STRIP), job);
  return job.shape;
}

} // namespace

#endif
