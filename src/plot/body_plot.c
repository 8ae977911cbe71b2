#include "body_plot.h"

#include <stdlib.h>

#include "geometry/shapes.h"

enum { BODY_INK = 4, OUTLINE_INK = LEVELS - 1 };

// The place in the domain of the nth of `count` pixels, which may show its reflection.
static double place_under(const view_span *s, const double domain[2], int n, int count) {
  const value_range shown = s->axis.scale.range;
  const double place = shown.low + (n + 0.5) / count * (shown.high - shown.low);
  return place < domain[0]   ? 2 * domain[0] - place
         : place > domain[1] ? 2 * domain[1] - place
                             : place;
}

static void cover(const view *v, const config *c, memory_pool *pool, bool *is_solid) {
  const box plot = v->page.plot;
  const shapes all = shapes_of(&c->problem, pool);
  for (int y = 0; y < plot.height; y++) {
    stretch_list found = {0};
    add_stretches(&all, UNSET, 0,
                  place_under(&v->y, c->problem.grid.y, plot.height - 1 - y, plot.height), &found);
    join_stretches(&found);
    for (int x = 0; x < plot.width && found.count > 0; x++) {
      const double place = place_under(&v->x, c->problem.grid.x, x, plot.width);
      for (int n = 0; n < found.count; n++)
        is_solid[(size_t)y * (size_t)plot.width + (size_t)x] |=
            place >= found.items[n].from && place <= found.items[n].to;
    }
  }
}

static void draw(const canvas *c, const view *v, const config *settings, memory_pool *pool) {
  const box plot = v->page.plot;
  bool *is_solid = pool_allocate(pool, (size_t)plot.width * (size_t)plot.height);
  cover(v, settings, pool, is_solid);
  for (int y = 0; y < plot.height; y++)
    for (int x = 0; x < plot.width; x++, is_solid++) {
      if (!*is_solid)
        continue;
      const bool is_within = (x == 0 || is_solid[-1]) && (x == plot.width - 1 || is_solid[1]) &&
                             (y == 0 || is_solid[-plot.width]) &&
                             (y == plot.height - 1 || is_solid[plot.width]);
      *pixel_at(c, plot.x + x, plot.y + y) = is_within ? BODY_INK : OUTLINE_INK;
    }
}

bool draw_bodies(const canvas *c, const view *v, const config *settings, report *r) {
  memory_pool *pool =
      settings->problem.bodies.count > 0 ? allocate_or_fail(r, 1, sizeof *pool) : NULL;
  if (!pool)
    return is_clean(r);
  pool->report = r;
  if (setjmp(pool->out_of_memory) == 0)
    draw(c, v, settings, pool);
  free_allocations(pool->allocations);
  free(pool);
  return is_clean(r);
}
