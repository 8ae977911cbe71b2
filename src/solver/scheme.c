#include "scheme.h"

#include "physics/low_mach.h"
#include "physics/runge_kutta.h"

// A cut cell takes gas from a neighbourhood whose members have slopes.
enum { BAND_REACH = 3 };

int ghost_depth_of(const problem *p) {
  return p->bodies.count > 0 ? BAND_REACH : reach_of_scheme((scheme_kind)p->solver.scheme);
}

scheme scheme_of(const problem *p, program formulas, double target) {
  scheme s = {.kind = (scheme_kind)p->solver.scheme,
              .flux = (flux_kind)p->solver.flux,
              .limiter = (limiter_kind)p->solver.limiter,
              .cfl = p->solver.cfl *
                     (p->solver.flux == FLUX_LOW_MACH && p->solver.scheme == SCHEME_MUSCL
                          ? LOW_MACH_STEP_SHARE
                          : 1),
              .max_dt = isnan(p->solver.max_dt) ? INFINITY : p->solver.max_dt,
              .target = target,
              .pause = INFINITY,
              .formulas = formulas};
  for (side n = LEFT; n < SIDE_COUNT; n++) {
    s.segments[n] = p->boundary[n].compiled;
    s.is_timed[n] = is_timed_side(p, n);
  }
  for (int v = 0; v < STATE_SIZE; v++) {
    s.sources[v] = p->sources[v].code;
    s.sources_read_state |= uses_operand(p, s.sources[v], OPERAND_FIELD);
    s.sources_are_timed |= uses_operand(p, s.sources[v], OPERAND_T);
  }
  return s;
}
