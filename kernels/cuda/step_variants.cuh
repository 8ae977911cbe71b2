// What the files that compile variants of the step's kernel share.
#ifndef FLOWINIT_STEP_VARIANTS_CUH
#define FLOWINIT_STEP_VARIANTS_CUH

#include "physics/ghost_cells.h"
#include "step_kernel.cuh"

tile OPERATION(step_with_features)(device *, const subdomain *, const planes *, const scheme *,
                                   step_clock *, span rows, tile);
tile OPERATION(step_by_weno)(device *, const subdomain *, const planes *, const scheme *,
                             step_clock *, span rows, tile);

namespace {

constexpr int MOST_STEP_THREADS = 512;

// The default flux and limiter, and no feature. A variant hides the members that it changes.
// With UNROLLED at 0, all its rounds are one loop.
template <scheme_kind SCHEME, int ITS_THREADS, int ITS_UNROLLED>
struct variant {
  static constexpr int THREADS = ITS_THREADS, UNROLLED = ITS_UNROLLED;
  static constexpr scheme_kind scheme = SCHEME;
  static constexpr flux_kind flux = FLUX_HYBRID;
  static constexpr limiter_kind limiter = LIMITER_MC;
  static constexpr int gases = 0, carried = 0, most_carried = 0;
  static constexpr bool repairs = false, has_bodies = false, is_axisymmetric = false,
                        has_sources = false, tracers_diffuse = false;
  static constexpr presence gravity = ABSENT, viscosity = ABSENT;

  __host__ __device__ explicit variant(run_features) {}
};

// It reads every feature as it runs.
template <scheme_kind SCHEME, int MOST_CARRIED>
struct general : run_features {
  static constexpr int THREADS = 256, UNROLLED = 0, most_carried = MOST_CARRIED;
  static constexpr scheme_kind scheme = SCHEME;

  __host__ __device__ explicit general(run_features f) : run_features(f) {}
};

// The same for a number of gases and of tracers, which then stay in registers.
template <scheme_kind SCHEME, int GASES, int TRACERS>
struct carrying : general<SCHEME, GASES + TRACERS> {
  static constexpr int gases = GASES, carried = GASES + TRACERS;
  using general<SCHEME, carried>::general;
};

template <scheme_kind SCHEME>
struct one_gas : carrying<SCHEME, 0, 0> {
  static constexpr bool tracers_diffuse = false;
  using carrying<SCHEME, 0, 0>::carrying;
};

template <typename Variant>
bool fits(run_features b) {
  const Variant a(b);
  return a.flux == b.flux && a.limiter == b.limiter && a.repairs == b.repairs &&
         a.gases == b.gases && a.carried == b.carried && a.scheme == b.scheme &&
         a.has_bodies == b.has_bodies && a.is_axisymmetric == b.is_axisymmetric &&
         a.has_sources == b.has_sources && a.tracers_diffuse == b.tracers_diffuse &&
         a.gravity == b.gravity && a.viscosity == b.viscosity;
}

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
  constexpr int STRIP = strip_of(Variant::scheme);
  const auto kernel = step_kernel<Variant>;
  const int nx = job.sub.grid.nx;
  if (job.s.marks && !repairs_everywhere(&job.sub, &job.s))
    job.shape = {4 * STRIP, 16};
  if (job.shape.width == 0)
    job.shape = {STRIP, balanced_height(d, kernel, WARP, divide_up(nx, STRIP), job.rows.count,
                                        Variant::scheme == SCHEME_WENO5 ? 128 : 64)};
  job.shape.width = least_int(job.shape.width, Variant::THREADS / WARP * STRIP);
  launch<OVERLAPPED>(d, "starting the step kernel", kernel,
                     blocks_for(nx, job.rows.count, job.shape),
                     WARP * divide_up(job.shape.width, STRIP), job);
  return job.shape;
}

// The first of these that leaves the run's features as they are. The last must do for any run.
template <typename Variant, typename... Others>
tile launch_first_that_fits(device *d, const step_job &job) {

  if constexpr (sizeof...(Others) > 0)
    if (!fits<Variant>(features_of(&job.sub, &job.s)))
      return launch_first_that_fits<Others...>(d, job);
  return launch_step<Variant>(d, job);
}

} // namespace

#endif
