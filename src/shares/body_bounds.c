#include "body_bounds.h"

// A box that no side meets is inside if a ray along x from its low corner crosses an odd number.
// Each side is measured from its middle, so that its mirror image rounds alike.
coverage bound_polygon(const vector *corners, int count, const double x[2], const double y[2]) {
  bool is_inside = false;
  for (int n = 0; n < count; n++) {
    const vector a = corners[(n + count - 1) % count], b = corners[n];
    if ((a.y < y[0] && b.y < y[0]) || (a.y > y[1] && b.y > y[1]))
      continue;
    int on_left = 0, on_right = 0;
    for (int corner = 0; corner < 4; corner++) {
      const double turn = (b.x - a.x) * (y[corner / 2] - 0.5 * (a.y + b.y)) -
                          (b.y - a.y) * (x[corner % 2] - 0.5 * (a.x + b.x));
      on_left += turn > 0;
      on_right += turn < 0;
    }
    const bool is_ahead = a.x > x[1] && b.x > x[1], is_behind = a.x < x[0] && b.x < x[0];
    if (!is_ahead && !is_behind && on_left < 4 && on_right < 4)
      return SOMEWHERE_PERHAPS;
    if ((a.y > y[0]) != (b.y > y[0]) && !is_behind)
      is_inside ^= is_ahead || (on_left == 4) == (b.y > a.y);
  }
  return is_inside ? EVERYWHERE : NOWHERE;
}

static coverage bound_body(const problem *p, const body_image *image, const formula_box *box) {
  const body_settings *body = &p->bodies.items[image->body];
  const double x[] = {box->x[0] + image->shift[0], box->x[1] + image->shift[0]},
               y[] = {box->y[0] + image->shift[1], box->y[1] + image->shift[1]};
  return body->where.text ? where_true(&p->program, body->where.code, &(points){{x[0]}, y[0]},
                                       &(points){{x[1]}, y[1]})
                          : bound_polygon((const vector *)body->outline.items,
                                          body->points.count > 0 ? body->outline.count : 0, x, y);
}

void choose_near_bodies(body_set *set, const cut_grid *g, const formula_box *box) {
  const problem *p = set->problem = g->problem;
  set->count = 0;
  for (int body = 0; body < p->bodies.count; body++)
    for (int i = -g->outlines.wraps[body][0]; i <= g->outlines.wraps[body][0]; i++)
      for (int j = -g->outlines.wraps[body][1]; j <= g->outlines.wraps[body][1]; j++) {
        const body_image image = {
            body, {i * (p->grid.x[1] - p->grid.x[0]), j * (p->grid.y[1] - p->grid.y[0])}};
        if (bound_body(p, &image, box) != NOWHERE)
          set->near[set->count++] = image;
      }
}

coverage bound_bodies(const body_set *set, const formula_box *box) {
  coverage most = NOWHERE;
  for (int n = 0; n < set->count && most != EVERYWHERE; n++) {
    const coverage next = bound_body(set->problem, &set->near[n], box);
    most = next > most ? next : most;
  }
  return most;
}
