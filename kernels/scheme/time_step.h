// The time step, from the Courant-Friedrichs-Lewy condition for an unsplit scheme:
//
//     dt = cfl / max((|u| + c) / dx + (|v| + c) / dy).
//
// Diffusion and sources add to that sum (gas/transport.h, sources.h).
// It is at most `solver.max_dt`. A cell's signal speed is that sum times the patch's `spacing`.
#ifndef FLOWINIT_SCHEME_TIME_STEP_H
#define FLOWINIT_SCHEME_TIME_STEP_H

#include "math/inline.h"

typedef struct {
  double dt, end;                // the latter is the time after the step
  double dt_over_dx, dt_over_dy; // 0 along a direction one cell wide
} step_plan;

// The time on a clock that no step has reached.
#define NOT_REACHED ((double)INFINITY)

// What became of the step that leads to a clock. An unphysical cell has an infinite signal speed,
// so that the one maximum over the cells, and over the ranks, carries the news.
typedef enum { STEP_GOOD, STEP_UNPHYSICAL, STEP_NOT_TAKEN } step_status;

INLINE step_status status_of(step_clock after) {
  return after.time == NOT_REACHED        ? STEP_NOT_TAKEN
         : after.speed < (double)INFINITY ? STEP_GOOD
                                          : STEP_UNPHYSICAL;
}

INLINE bool has_bad_boundary(step_clock now) { return !(now.inflow_speed < (double)INFINITY); }

INLINE bool has_bad_source(step_clock now) { return !(now.source_speed < (double)INFINITY); }

INLINE double fastest_signal(step_clock now) {
  return fmax(fmax(now.speed, now.inflow_speed), now.source_speed);
}

INLINE bool is_running(step_clock now, const context *ctx) {
  return now.time < ctx->patch.target && now.time < ctx->patch.pause &&
         fastest_signal(now) < (double)INFINITY;
}

// Whether the kernels of a step, or of a pass of its correction, have anything to do.
INLINE bool takes_step(const context *ctx) {
  return ctx->substep.is_correction ? ctx->patch.clock[1].correction_passes > ctx->substep.pass
                                    : is_running(*ctx->patch.clock, ctx);
}

// The last two steps before the target share what is left, so that neither is a sliver.
INLINE step_plan plan_step(step_clock now, const context *ctx) {
  const double left = ctx->patch.target - now.time;
  const double limit =
      fmin(ctx->parameters.cfl * ctx->patch.spacing / fastest_signal(now), ctx->parameters.max_dt);
  const double dt = left <= limit ? left : left < 2 * limit ? 0.5 * left : limit;
  const double ratio = dt / ctx->patch.spacing;
  const step_plan plan = {dt, left <= limit ? ctx->patch.target : now.time + dt,
                          ratio * ctx->patch.weight_x, ratio * ctx->patch.weight_y};
  return plan;
}

// What depends on time is sampled through the step that the cells alone would allow, at least every
// 1 / TIME_SAMPLES of the time to the target.
enum { TIME_SAMPLES = 256 };

typedef struct {
  double start, dt, reach;
  int samples;
} look_ahead;

INLINE look_ahead plan_look_ahead(step_clock now, const context *ctx, int fewest) {
  now.inflow_speed = now.source_speed = 0;
  const double dt = plan_step(now, ctx).dt;
  const look_ahead ahead = {
      now.time, dt, ctx->parameters.cfl * ctx->patch.spacing,
      (int)fmax((double)fewest, ceil(TIME_SAMPLES * (dt / ctx->patch.target)))};
  return ahead;
}

INLINE double time_of_sample(look_ahead a, int n) { return a.start + a.dt * (n + 1) / a.samples; }

// The step may end before a fast sample, or else be short enough for it. One that is not finite is
// left for the step that reaches it.
INLINE double speed_for_sample(look_ahead a, int n, double speed) {
  return !(speed < (double)INFINITY) ? 0
         : n == 0                    ? speed
                                     : fmin(speed, a.reach / (a.dt * n / a.samples));
}

#endif
