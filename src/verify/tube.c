#include "tube.h"

#include <string.h>

#include "gas/mixture.h"
#include "grid/grid.h"
#include "math/power.h"
#include "riemann.h"

double centre_along_tube(const problem *p, const tube_profile *t, int n) {
  return t->along_x ? cell_x(&p->mesh, n, 0) : cell_y(&p->mesh, n, 0);
}

// Whether the side leaves a uniform state beside it as it is.
static bool is_passive(const problem *p, side which, double velocity_into_it) {
  const side_kind kind = kind_at_end(p, which);
  return !has_state_beyond(p, which) &&
         (kind == SIDE_OUTFLOW || kind == SIDE_INITIAL || kind == SIDE_OPEN ||
          (kind == SIDE_WALL && velocity_into_it == 0));
}

// The speed of the outermost wave that changes anything, with the right half's mirrored.
static double outermost_speed(const riemann_solution *s, const riemann_half *h) {
  return fabs(s->star_pressure - h->outer[3]) > 1e-12 * h->outer[3] ? h->head : h->star_velocity;
}

static const char *why_not_valid(const problem *p, const tube_profile *t, const riemann_solution *s,
                                 double sign, double time) {
  const double *range = t->along_x ? p->grid.x : p->grid.y, position = p->initial.tube.position;
  const side ends = t->along_x ? LEFT : BOTTOM, flanks = t->along_x ? BOTTOM : LEFT;
  if (t->length == 1)
    return "the grid is one cell long";
  if (!is_passive(p, ends + (sign < 0), s->left.outer[1]) ||
      !is_passive(p, ends + (sign > 0), s->right.outer[1]))
    return "a side at an end of the tube can send in waves of its own";
  for (side flank = flanks; flank <= flanks + 1 && (t->along_x ? p->mesh.ny : p->mesh.nx) > 1;
       flank++)
    if (holds_initial_state(p, flank) ||
        (p->boundary[flank].kind != SIDE_PERIODIC &&
         !is_passive(p, flank, hypotenuse(s->left.outer[2], s->right.outer[2]))))
      return "a side along the tube can send in waves of its own";
  if (position + time * outermost_speed(s, &s->left) < fmin(sign * range[0], sign * range[1]) ||
      position - time * outermost_speed(s, &s->right) > fmax(sign * range[0], sign * range[1]))
    return "waves have reached a side";
  return NULL;
}

const char *solve_tube(const problem *p, double time, tube_profile *t, report *r) {
  const shock_tube *tube = &p->initial.tube;
  *t = (tube_profile){.along_x = tube->normal_y == 0};
  if (tube->normal_x != 0 && tube->normal_y != 0)
    return "the oblique tube meets the sides, which bend its waves";
  t->length = t->along_x ? p->mesh.nx : p->mesh.ny;
  t->cells = allocate_or_fail(r, (size_t)t->length, STATE_SIZE * sizeof(double));
  const int normal = t->along_x ? 1 : 2, tangent = 3 - normal;
  const double sign = tube->normal_x + tube->normal_y;
  const double *a = tube->left, *b = tube->right;
  const riemann_solution s = solve_riemann(gamma_of(&p->mixture, a + FIRST_FRACTION),
                                           (double[]){a[0], sign * a[normal], a[tangent], a[3]},
                                           gamma_of(&p->mixture, b + FIRST_FRACTION),
                                           (double[]){b[0], sign * b[normal], b[tangent], b[3]});
  for (int n = 0; n < t->length && t->cells; n++) {
    const double distance = sign * centre_along_tube(p, t, n) - tube->position,
                 size = size_in_domain(&p->mesh, !t->along_x, n);
    double mean[STATE_SIZE], *values = t->cells + (size_t)n * STATE_SIZE;
    average_riemann(&s, (distance - size / 2) / time, (distance + size / 2) / time, mean);
    memcpy(values, mean, sizeof mean);
    values[normal] = sign * mean[1];
    values[tangent] = mean[2];
  }
  return why_not_valid(p, t, &s, sign, time);
}
