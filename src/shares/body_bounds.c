#include "body_bounds.h"

#include <stdlib.h>

bool gather_bodies(const problem *p, body_set *set) {
  report unread = {0};
  memory_pool *pool = allocate_or_fail(&unread, 1, sizeof *pool);
  if (!pool)
    return false;
  pool->report = &unread;
  if (setjmp(pool->out_of_memory) == 0)
    set->all = shapes_of(p, pool);
  set->all.pool = NULL;
  free_allocations(pool->allocations);
  free(pool);
  return set->all.problem != NULL;
}

// A box that no side meets is inside if a ray along x from its low corner crosses an odd number.
// Each side is measured from its middle, so that its mirror image rounds alike.
static coverage bound_polygon(const point_list *outline, const double x[2], const double y[2]) {
  bool is_inside = false;
  const double *a = outline->items[outline->count - 1];
  for (int n = 0; n < outline->count; a = outline->items[n++]) {
    const double *b = outline->items[n];
    if ((a[1] < y[0] && b[1] < y[0]) || (a[1] > y[1] && b[1] > y[1]))
      continue;
    int on_left = 0, on_right = 0;
    for (int corner = 0; corner < 4; corner++) {
      const double turn = (b[0] - a[0]) * (y[corner / 2] - 0.5 * (a[1] + b[1])) -
                          (b[1] - a[1]) * (x[corner % 2] - 0.5 * (a[0] + b[0]));
      on_left += turn > 0;
      on_right += turn < 0;
    }
    const bool is_ahead = a[0] > x[1] && b[0] > x[1], is_behind = a[0] < x[0] && b[0] < x[0];
    if (!is_ahead && !is_behind && on_left < 4 && on_right < 4)
      return SOMEWHERE_PERHAPS;
    if ((a[1] > y[0]) != (b[1] > y[0]) && !is_behind)
      is_inside ^= is_ahead || (on_left == 4) == (b[1] > a[1]);
  }
  return is_inside ? EVERYWHERE : NOWHERE;
}

static coverage bound_body(const problem *p, const body_image *image, const formula_box *box) {
  const body_settings *body = &p->bodies.items[image->body];
  const double x[] = {box->x[0] + image->shift[0], box->x[1] + image->shift[0]},
               y[] = {box->y[0] + image->shift[1], box->y[1] + image->shift[1]};
  return body->where.text ? where_true(&p->program, body->where.code, &(points){{x[0]}, y[0]},
                                       &(points){{x[1]}, y[1]})
                          : bound_polygon(&body->outline, x, y);
}

void choose_near_bodies(body_set *set, const formula_box *box) {
  const problem *p = set->all.problem;
  set->count = 0;
  for (int body = 0; body < p->bodies.count; body++)
    for (int i = -set->all.wraps[body][0]; i <= set->all.wraps[body][0]; i++)
      for (int j = -set->all.wraps[body][1]; j <= set->all.wraps[body][1]; j++) {
        const body_image image = {
            body, {i * (p->grid.x[1] - p->grid.x[0]), j * (p->grid.y[1] - p->grid.y[0])}};
        if (bound_body(p, &image, box) != NOWHERE)
          set->near[set->count++] = image;
      }
}

coverage bound_bodies(const body_set *set, const formula_box *box) {
  coverage most = NOWHERE;
  for (int n = 0; n < set->count && most != EVERYWHERE; n++) {
    const coverage next = bound_body(set->all.problem, &set->near[n], box);
    most = next > most ? next : most;
  }
  return most;
}
