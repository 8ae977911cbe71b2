// Chooses the step kernel and its tile.
#include "physics/ghost_cells.h"
#include "step_march.cuh"

namespace {

// THREADS is what a multiprocessor should hold at once, and so sets the registers per thread.
constexpr int CELLS = IS_SINGLE ? 2 : 1, THREADS = 512, STRIP = step_strip(CELLS);

template <flux_kind FLUX>
auto kernel_for(limiter_kind limiter) {
  switch (limiter) {
  case LIMITER_MC: return step_kernel<FLUX, LIMITER_MC, CELLS, THREADS>;
  case LIMITER_VAN_LEER: return step_kernel<FLUX, LIMITER_VAN_LEER, CELLS, THREADS>;
  case LIMITER_MINMOD: return step_kernel<FLUX, LIMITER_MINMOD, CELLS, THREADS>;
  default: return step_kernel<FLUX, LIMITER_FIRST_ORDER, CELLS, THREADS>;
  }
}

} // namespace

tile_rule OPERATION(step_tile_rule)() {
  return {CELLS, THREADS / WARP * STRIP, MAX_TILE_HEIGHT, STRIP, 16};
}

tile OPERATION(step)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                     step_clock *clock, span rows, tile shape) {
  const auto kernel =
      s->flux == FLUX_HLLC ? kernel_for<FLUX_HLLC>(s->limiter) : kernel_for<FLUX_HLL>(s->limiter);
  const int nx = sub->grid.nx;
  if (shape.width == 0)
    shape = {STRIP, balanced_height(d, kernel, WARP, divide_up(nx, STRIP), rows.count, 64)};
  launch<OVERLAPPED>(d, "starting the step kernel", kernel, blocks_for(nx, rows.count, shape),
                     WARP * divide_up(shape.width, STRIP), subdomain_for_step(*sub), gas_of(sub),
                     *p, *s, clock, rows, shape);
  return shape;
}
