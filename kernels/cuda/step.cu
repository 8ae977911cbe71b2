// Chooses the step's kernel and its tile.
#include "physics/ghost_cells.h"
#include "step_kernel.cuh"

namespace {

template <flux_kind FLUX, bool IS_MC>
struct plain {
  static constexpr bool IS_GENERAL = false;
  DEVICE march_features fixed(march_features f) { return {FLUX, IS_MC ? LIMITER_MC : f.limiter}; }
};

struct general {
  static constexpr bool IS_GENERAL = true;
  DEVICE march_features fixed(march_features f) { return f; }
};

template <flux_kind FLUX>
auto plain_kernel(limiter_kind limiter) {
  return limiter == LIMITER_MC ? step_kernel<plain<FLUX, true>> : step_kernel<plain<FLUX, false>>;
}

auto kernel_for(march_features f) {
  switch (f.flux) {
  case FLUX_HYBRID: return plain_kernel<FLUX_HYBRID>(f.limiter);
  case FLUX_LOW_MACH: return plain_kernel<FLUX_LOW_MACH>(f.limiter);
  case FLUX_HLLC: return plain_kernel<FLUX_HLLC>(f.limiter);
  default: return plain_kernel<FLUX_HLL>(f.limiter);
  }
}

void launch_step(device *d, void (*kernel)(step_job), const step_job &job) {
  launch<OVERLAPPED>(d, "starting the step kernel", kernel,
                     blocks_for(job.sub.grid.nx, job.rows.count, job.shape),
                     WARP * divide_up(job.shape.width, STRIP), job);
}

} // namespace

tile_rule OPERATION(step_tile_rule)() {
  return {LANE_COUNT, STEP_THREADS / WARP * STRIP, MAX_TILE_HEIGHT, STRIP, 16};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  const auto kernel = kernel_for(features_of(s, nullptr));
  if (shape.width == 0)
    shape = {STRIP,
             balanced_height(d, kernel, WARP, divide_up(sub->grid.nx, STRIP), rows.count, 64)};
  launch_step(d, kernel, {subdomain_for_step(*sub), gas_of(sub), *p, *s, clock, rows, shape});
  return shape;
}

void OPERATION(repair)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                       step_clock *clock, const cell_mark *marks, int round) {
  launch_step(d, step_kernel<general>,
              {subdomain_for_step(*sub),
               gas_of(sub),
               *p,
               *s,
               clock,
               {0, sub->rows},
               {4 * STRIP, 16},
               marks,
               round});
}
