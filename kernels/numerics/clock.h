// The choice of the time step.
#ifndef FLOWINIT_CLOCK_H
#define FLOWINIT_CLOCK_H

#include "inline.h"

typedef struct {
  double end;              // the time after the step
  double ratio_x, ratio_y; // dt/dx and dt/dy
} step_plan;

INLINE double fastest_signal(step_clock now) {
  return now.speed > now.inflow_speed ? now.speed : now.inflow_speed;
}

INLINE bool is_running(step_clock now, const scheme *s) {
  return now.time < s->target && fastest_signal(now) < (double)INFINITY;
}

// The last two steps before the target share what is left, so that neither is a sliver.
INLINE step_plan plan_step(step_clock now, const band *b, const scheme *s) {
  const double left = s->target - now.time, limit = s->cfl * b->spacing / fastest_signal(now);
  const double dt = left <= limit ? left : left < 2 * limit ? 0.5 * left : limit;
  const double ratio = dt / b->spacing;
  const step_plan plan = {left <= limit ? s->target : now.time + dt, ratio * b->weight_x,
                          ratio * b->weight_y};
  return plan;
}

#endif
