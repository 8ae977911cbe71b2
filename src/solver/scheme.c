#include "scheme.h"

#include "physics/muscl_hancock.h"

int ghost_depth_of(const config *c) {
  (void)c; // every config has the one scheme
  return MUSCL_GHOST_DEPTH;
}

scheme scheme_of(const config *c, program formulas, double target) {
  scheme s = {.flux = (flux_kind)c->solver.flux,
              .limiter = (limiter_kind)c->solver.limiter,
              .cfl = c->solver.cfl,
              .target = target,
              .pause = INFINITY,
              .formulas = formulas};
  for (int n = 0; n < SIDE_COUNT; n++)
    s.segments[n] = c->boundary[n].compiled;
  return s;
}
