// The strong-stability-preserving Runge-Kutta method of third order (Shu and Osher 1988). From U,
// each stage takes an Euler step from the one before, V, and keeps a share b of the way there:
//
//     V' = U + b (V + dt L(V, t + c dt) - U),    (b, c) = (1, 0), (1/4, 1), (2/3, 1/2).
//
// MUSCL-Hancock is the first stage alone, with L taken at the middle of the step.
#ifndef FLOWINIT_SCHEME_RUNGE_KUTTA_H
#define FLOWINIT_SCHEME_RUNGE_KUTTA_H

#include "scheme/time_step.h"

INLINE int stage_count(scheme_kind kind) { return kind == SCHEME_WENO5 ? 3 : 1; }
INLINE double share_of_stage(int stage) { return stage == 0 ? 1 : stage == 1 ? 0.25 : 2.0 / 3; }
INLINE double time_of_stage(int stage) { return stage == 0 ? 0 : stage == 1 ? 1 : 0.5; }

INLINE double time_of_fluxes(const context *ctx) {
  const step_clock now = *ctx->patch.clock;
  return time_within(now, plan_step(now, ctx),
                     ctx->model.scheme == SCHEME_MUSCL ? 0.5 : time_of_stage(ctx->substep.stage));
}

INLINE bool measures_speed(const context *ctx) {
  return !ctx->substep.is_correction && ctx->substep.stage + 1 == stage_count(ctx->model.scheme);
}

// A face's flux needs the cell beyond it, and that cell's face one or two more.
INLINE int reach_of_scheme(scheme_kind kind) { return kind == SCHEME_WENO5 ? 3 : 2; }

#endif
