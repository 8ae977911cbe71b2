// Chooses the step's kernel and its tile. The plain runs have kernels of their own.
#include "step_variants.cuh"

namespace {

template <flux_kind FLUX, int THREADS>
struct plain : variant<SCHEME_MUSCL, THREADS, IS_SINGLE ? 1 : 2> {
  static constexpr flux_kind flux = FLUX;
  using variant<SCHEME_MUSCL, THREADS, IS_SINGLE ? 1 : 2>::variant;
};

template <flux_kind FLUX>
struct any_limiter : variant<SCHEME_MUSCL, MOST_STEP_THREADS, 1> {
  static constexpr flux_kind flux = FLUX;
  limiter_kind limiter;
  __host__ __device__ explicit any_limiter(run_features f) : variant(f), limiter(f.limiter) {}
};

} // namespace

tile_rule OPERATION(step_tile_rule)(int stages) {
  return {LANE_COUNT, MOST_STEP_THREADS / WARP * strip_of(SCHEME_MUSCL), MAX_TILE_HEIGHT,
          strip_of(stages > 1 ? SCHEME_WENO5 : SCHEME_MUSCL), 16};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  run_features rest = features_of(sub, s);
  rest.flux = FLUX_HYBRID;
  if (s->kind == SCHEME_WENO5)
    return OPERATION(step_by_weno)(d, sub, p, s, clock, rows, shape);
  if (!fits<any_limiter<FLUX_HYBRID>>(rest))
    return OPERATION(step_with_features)(d, sub, p, s, clock, rows, shape);
  return launch_first_that_fits<plain<FLUX_HYBRID, 384>, plain<FLUX_HLLC, 512>,
                                any_limiter<FLUX_HYBRID>, any_limiter<FLUX_HLLC>,
                                any_limiter<FLUX_LOW_MACH>, any_limiter<FLUX_HLL>>(
      d, job_for(sub, p, s, clock, rows, shape));
}
