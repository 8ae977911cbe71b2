#include "scheme.h"

#include "physics/muscl_hancock.h"

int ghost_depth_of(const config *c) {
  (void)c; // every config has the one scheme
  return MUSCL_GHOST_DEPTH;
}

scheme scheme_of(const config *c, program formulas, double target) {
  scheme s = {.flux = (flux_kind)c->solver.flux,
              .limiter = (limiter_kind)c->solver.limiter,
              .cfl = c->solver.cfl * (c->solver.flux == FLUX_LOW_MACH ? LOW_MACH_STEP_SHARE : 1),
              .max_dt = isnan(c->solver.max_dt) ? INFINITY : c->solver.max_dt,
              .target = target,
              .pause = INFINITY,
              .formulas = formulas};
  for (side n = LEFT; n < SIDE_COUNT; n++) {
    s.segments[n] = c->boundary[n].compiled;
    s.is_timed[n] = is_timed_side(c, n);
  }
  return s;
}
