// The time step, from the Courant-Friedrichs-Lewy condition for an unsplit scheme:
//
//     dt = cfl / max((|u| + c) / dx + (|v| + c) / dy).
//
// Diffusion adds to that sum (gas/transport.h), and sources.h and pulses.h may shorten the step.
// It is at most `solver.max_dt`. A cell's signal speed is that sum times the patch's `spacing`.
#ifndef FLOWINIT_SCHEME_TIME_STEP_H
#define FLOWINIT_SCHEME_TIME_STEP_H

#include "math/double_double.h"

typedef struct {
  double dt, end;                // the latter is the time after the step
  double dt_over_dx, dt_over_dy; // 0 along a direction one cell wide
} step_plan;

// The time on a clock that no step has reached.
#define NOT_REACHED ((double)INFINITY)

// What became of the step that leads to a clock. An unphysical cell has an infinite signal speed,
// so that the one maximum over the cells, and over the ranks, carries the news.
typedef enum { STEP_GOOD, STEP_TOO_LONG, STEP_UNPHYSICAL, STEP_NOT_TAKEN } step_status;

INLINE step_status status_of(step_clock after) {
  return after.time == NOT_REACHED        ? STEP_NOT_TAKEN
         : after.was_too_long > 0         ? STEP_TOO_LONG
         : after.speed < (double)INFINITY ? STEP_GOOD
                                          : STEP_UNPHYSICAL;
}

INLINE bool has_bad_boundary(step_clock now) { return !(now.inflow_speed < (double)INFINITY); }

INLINE double fastest_signal(step_clock now) {
  return fmax(fmax(now.speed, now.inflow_speed), now.source_speed);
}

INLINE bool is_running(step_clock now, const context *ctx) {
  return now.time < ctx->patch.target && now.time < ctx->patch.pause && now.was_too_long == 0 &&
         fastest_signal(now) < (double)INFINITY;
}

// Whether the kernels of a step, or of a pass of its correction, have anything to do.
INLINE bool takes_step(const context *ctx) {
  return ctx->substep.is_correction ? ctx->patch.clock[1].correction_passes > ctx->substep.pass
                                    : is_running(*ctx->patch.clock, ctx);
}

// Clocks only ever rise, from 0. So they hold the latest end of a step as a number that falls as
// that time rises, with no rounding. This also turns it back.
INLINE double haste_to_end_at(double time) { return from_bits(bits_of(0x1p1023) - bits_of(time)); }

INLINE double just_before(double time) { return from_bits(bits_of(time) - 1); }

INLINE double longest_step(step_clock now, const context *ctx) {
  return fmin(ctx->parameters.cfl * ctx->patch.spacing / fastest_signal(now),
              ctx->parameters.max_dt);
}

// The last two steps before the target share what is left, so that neither is a sliver.
INLINE step_plan plan_step(step_clock now, const context *ctx) {
  const double target = fmin(ctx->patch.target, haste_to_end_at(now.haste)),
               left = target - now.time;
  const double limit = longest_step(now, ctx);
  const double dt = left <= limit ? left : left < 2 * limit ? 0.5 * left : limit;
  const double ratio = dt / ctx->patch.spacing;
  const step_plan plan = {dt, left <= limit ? target : now.time + dt, ratio * ctx->patch.weight_x,
                          ratio * ctx->patch.weight_y};
  return plan;
}

// That share of the way through a step. Its end belongs to the next, as does a jump there.
INLINE double time_within(step_clock now, step_plan plan, double share) {
  return share == 1 ? just_before(plan.end) : now.time + share * plan.dt;
}

// A side that depends on time is sampled at the middle and the end of the step that all else would
// allow. Sample n is that of lookout n.
enum { LOOKOUTS = 2 };

INLINE step_plan plan_look_ahead(step_clock now, const context *ctx) {
  now.inflow_speed = 0;
  return plan_step(now, ctx);
}

INLINE double time_of_sample(const context *ctx, step_clock now, int n) {
  return time_within(now, plan_look_ahead(now, ctx), n == 0 ? 0.5 : 1);
}

// The step may end before a fast sample, or else be short enough for it. One that is not finite is
// left for the step that reaches it.
INLINE double speed_for_sample(const context *ctx, step_clock now, int n, double speed) {
  const double to_halve =
      2 * ctx->parameters.cfl * ctx->patch.spacing / plan_look_ahead(now, ctx).dt;
  return !(speed < (double)INFINITY) ? 0 : n == 0 ? speed : fmin(speed, to_halve);
}

#endif
