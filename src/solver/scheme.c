#include "scheme.h"

#include "physics/low_mach.h"
#include "physics/runge_kutta.h"

// A cut cell takes gas from a neighbourhood whose members have slopes.
enum { BAND_REACH = 3 };

int ghost_depth_of(const config *c) {
  return c->bodies.count > 0 ? BAND_REACH : reach_of_scheme((scheme_kind)c->solver.scheme);
}

scheme scheme_of(const config *c, program formulas, double target) {
  scheme s = {.kind = (scheme_kind)c->solver.scheme,
              .flux = (flux_kind)c->solver.flux,
              .limiter = (limiter_kind)c->solver.limiter,
              .cfl = c->solver.cfl *
                     (c->solver.flux == FLUX_LOW_MACH && c->solver.scheme == SCHEME_MUSCL
                          ? LOW_MACH_STEP_SHARE
                          : 1),
              .max_dt = isnan(c->solver.max_dt) ? INFINITY : c->solver.max_dt,
              .target = target,
              .pause = INFINITY,
              .formulas = formulas};
  for (side n = LEFT; n < SIDE_COUNT; n++) {
    s.segments[n] = c->boundary[n].compiled;
    s.is_timed[n] = is_timed_side(c, n);
  }
  for (int v = 0; v < STATE_SIZE; v++) {
    s.sources[v] = c->sources[v].code;
    s.sources_read_state |= uses_operand(c, s.sources[v], OPERAND_FIELD);
    s.sources_are_timed |= uses_operand(c, s.sources[v], OPERAND_T);
  }
  return s;
}
