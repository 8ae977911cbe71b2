// Symmetry and local steps can both settle on a flow that would not last, such as the wake of a
// cylinder at Re 100. So a puff of crosswind is added off the centre of the smallest body, and the
// flow goes on in real time. It is unstable if the gauges then swing widely, or ever more.
#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "steady.h"

static const double PUFF_SPEED = 0.05; // of the flow's
static const double LEAST_MACH = 0.03; // that the flow's speed is taken to have
enum { MOST_WATCHES = 10 };
static const double WATCH = 12;         // in times that the flow takes to pass the body
static const double WIDE_SWING = 0.3;   // a limiter's tremble is less
static const double FAINT_SWING = 0.02; // of a gauge's size

typedef struct {
  double centre[2], radius, speed;
} puff;

// With no body, a part of the domain stands in for one.
static puff puff_for(const flow_state *state, const reduction *now) {
  const problem *p = state->problem;
  const double *x = p->grid.x, *y = p->grid.y, narrowest = fmin(x[1] - x[0], y[1] - y[0]);
  if (p->bodies.count > 0) {
    x = state->geometry.bodies[smallest_body(state)].box[0];
    y = state->geometry.bodies[smallest_body(state)].box[1];
  }
  const double *total = now->total,
               momentum = sqrt(total[MOMENTUM_X] * total[MOMENTUM_X] +
                               total[MOMENTUM_Y] * total[MOMENTUM_Y]),
               least = LEAST_MACH * sqrt(total[TOTAL_ENERGY] / total[DENSITY]);
  const double size =
      p->bodies.count > 0 ? fmin(fmax(x[1] - x[0], y[1] - y[0]), narrowest) : narrowest / 4;
  return (puff){{(x[0] + x[1]) / 2 + 0.3 * size, (y[0] + y[1]) / 2 + 0.2 * size},
                size,
                p->stream.is_given ? p->stream.speed : fmax(momentum / total[DENSITY], least)};
}

// It spares the edge cells, so that no margin starts anew.
static bool add_puff(flow_state *state, const puff *f, report *r) {
  const mesh *m = &state->problem->mesh;
  const size_t count = (size_t)m->nx * (size_t)m->ny;
  double *velocities = allocate_or_fail(r, 2 * count, sizeof *velocities);
  const double *fields[MAX_FIELDS] = {0};
  for (int axis = 0; axis < 2 && velocities; axis++) {
    double *own = velocities + (size_t)axis * count;
    read_field(state, VELOCITY_X + axis, own);
    for (int j = 1; j < m->ny - 1; j++)
      for (int i = 1; i < m->nx - 1; i++) {
        const double x = (cell_x(m, i, 0) - f->centre[0]) / f->radius,
                     y = (cell_y(m, j, 0) - f->centre[1]) / f->radius,
                     bump = fmax(1 - x * x - y * y, 0);
        own[(size_t)j * (size_t)m->nx + (size_t)i] += PUFF_SPEED * f->speed * bump * bump;
      }
    fields[VELOCITY_X + axis] = own;
  }
  const bool is_added = velocities && set_state(state, fields, r) && check_physical(state, r);
  free(velocities);
  return is_added;
}

// The greatest range of a gauge, less its drift, until `time`, as a share of the size that it had
// when settled.
static bool measure_swing(flow_state *state, stepper *s, patience user, const gauges *settled,
                          double time, double *swing, report *r) {
  double low[MOST_GAUGES], high[MOST_GAUGES], first[MOST_GAUGES];
  gauges now;
  for (int n = 0; n < MOST_GAUGES; n++)
    first[n] = high[n] = -(low[n] = INFINITY);
  *swing = 0;
  while (state->time < time) {
    if (!user.goes_on(user.context) ||
        !step_toward((horizon){time, INFINITY, steps_to_reading(state)}, (batch_hooks){0}, s, state,
                     state->problem, r))
      return false;
    if (state->step % STEPS_BETWEEN_READINGS != 0)
      continue;
    if (!read_gauges(state, &now, r))
      return false;
    *swing = 0;
    for (int n = 0; n < now.count; n++) {
      first[n] = isinf(low[n]) ? now.value[n] : first[n];
      low[n] = fmin(low[n], now.value[n]);
      high[n] = fmax(high[n], now.value[n]);
      *swing = fmax(*swing,
                    share_of_gauge(settled, n, high[n] - low[n] - fabs(now.value[n] - first[n])));
    }
  }
  return true;
}

bool test_stability(flow_state *state, stepper *s, patience user, stability *found_to_be,
                    report *r) {
  const mesh *m = &state->problem->mesh;
  reduction now;
  gauges settled;
  *found_to_be = m->nx < 3 || m->ny < 3 ? RETURNS : IN_DOUBT;
  if (*found_to_be == RETURNS)
    return true;
  if (!reduce_state(state, &now, r) || !read_gauges(state, &settled, r))
    return false;
  const puff f = puff_for(state, &now);
  const double start = state->time, watch = WATCH * f.radius / f.speed;
  state->storage.context.model.has_local_steps = false;
  double swings[MOST_WATCHES];
  if (!add_puff(state, &f, r))
    return false;
  // The first watch has the puff itself.
  for (int n = 0; n < MOST_WATCHES && *found_to_be == IN_DOUBT; n++) {
    if (!measure_swing(state, s, user, &settled, start + (n + 1) * watch, &swings[n], r))
      return false;
    if (n > 0 && swings[n] < FAINT_SWING && swings[n] < swings[n - 1])
      *found_to_be = RETURNS;
    else if (n > 2 && swings[n] > FAINT_SWING && swings[n] > 0.9 * swings[n - 2] &&
             (swings[n] > WIDE_SWING || swings[n] > 2 * fmin(swings[1], swings[2])))
      *found_to_be = DEPARTS;
  }
  if (*found_to_be == IN_DOUBT && swings[MOST_WATCHES - 1] < fmax(FAINT_SWING, swings[1] / 2))
    *found_to_be = RETURNS;
  return true;
}
