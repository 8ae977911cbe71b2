// Chooses the step's kernel and its tile. The usual runs have kernels of their own.
#include "step_variants.cuh"

namespace {

template <flux_kind FLUX, bool IS_MC>
struct plain : variant<MOST_STEP_THREADS, IS_SINGLE ? 1 : 2> {
  DEVICE march_features fixed(march_features f) { return {FLUX, IS_MC ? LIMITER_MC : f.limiter}; }
};

template <flux_kind FLUX>
tile step_plainly(device *d, const step_job &job) {
  return job.s.limiter == LIMITER_MC ? launch_step<plain<FLUX, true>>(d, job)
                                     : launch_step<plain<FLUX, false>>(d, job);
}

} // namespace

tile_rule OPERATION(step_tile_rule)() {
  return {LANE_COUNT, MOST_STEP_THREADS / WARP * STRIP, MAX_TILE_HEIGHT, STRIP, 16};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  if (features_of(sub, s, nullptr).carried > 0)
    return OPERATION(step_with_features)(d, sub, p, s, clock, rows, shape);
  const step_job job = job_for(sub, p, s, clock, rows, shape);
  switch (s->flux) {
  case FLUX_HYBRID: return step_plainly<FLUX_HYBRID>(d, job);
  case FLUX_LOW_MACH: return step_plainly<FLUX_LOW_MACH>(d, job);
  case FLUX_HLLC: return step_plainly<FLUX_HLLC>(d, job);
  default: return step_plainly<FLUX_HLL>(d, job);
  }
}
