// A quantity over x and y, in colours.
#include <stdlib.h>
#include <string.h>

#include "base/ordering.h"
#include "geometry/outlines.h"
#include "view.h"

static void shade_row(uint8_t *restrict pixels, const bin_place *columns, int width,
                      const double *values, const double signs[2], plot_scale scale) {
  for (int x = 0; x < width; x++) {
    const bin_place at = columns[x];
    const bool repeats =
        x > 0 && at.bin == columns[x - 1].bin && at.is_reflected == columns[x - 1].is_reflected;
    pixels[x] = repeats ? pixels[x - 1]
                        : shade_at(position_on(&scale, signs[at.is_reflected] * values[at.bin]));
  }
}

bool draw_field(canvas *c, const view *v, const colouring *colours, const double *values,
                double mirror_sign, report *r) {
  const box plot = v->page.plot;
  bin_place *columns = allocate_or_fail(r, (size_t)plot.width, sizeof *columns), above = {-1};
  if (!columns)
    return false;
  for (int x = 0; x < plot.width; x++)
    columns[x] = bin_under(&v->x, x, plot.width);
  for (int y = 0; y < plot.height; y++) {
    const bin_place row = bin_under(&v->y, plot.height - 1 - y, plot.height);
    uint8_t *pixels = pixel_at(c, plot.x, plot.y + y);
    if (row.bin == above.bin && row.is_reflected == above.is_reflected)
      memcpy(pixels, pixels - c->width, (size_t)plot.width);
    else
      shade_row(pixels, columns, plot.width, values + (size_t)row.bin * (size_t)v->x.bins,
                (double[]){row.is_reflected ? mirror_sign : 1, mirror_sign}, colours->axis.scale);
    above = row;
  }
  free(columns);
  draw_axis(c, &v->page, plot, BOTTOM, &v->x.axis);
  draw_axis(c, &v->page, plot, LEFT, &v->y.axis);
  draw_colour_bar(c, &v->page, colours);
  return true;
}

enum { BODY_INK = 4, OUTLINE_INK = LEVELS - 1 };

// The place in the domain of the nth of `count` pixels, which may show its reflection.
static double place_under(const view_span *s, const double domain[2], int n, int count) {
  const value_range shown = s->axis.scale.range;
  const double place = shown.low + (n + 0.5) / count * (shown.high - shown.low);
  return place < domain[0]   ? 2 * domain[0] - place
         : place > domain[1] ? 2 * domain[1] - place
                             : place;
}

// Sets the places under the pixels along an axis, rising, and returns which each pixel has.
static int *lay_out_axis(const view_span *s, const double domain[2], int count,
                         const double **places, memory_pool *pool) {
  double *sorted = pool_allocate(pool, (size_t)count * sizeof *sorted);
  int *order = pool_allocate(pool, (size_t)count * sizeof *order);
  for (int n = 0; n < count; n++)
    sorted[n] = place_under(s, domain, n, count);
  qsort(sorted, (size_t)count, sizeof *sorted, by_size);
  const double slack = 1e-9 * (domain[1] - domain[0]) / count; // a reflection is the same place
  for (int n = 0; n < count; n++)
    order[n] = first_above(sorted, count, place_under(s, domain, n, count) - slack);
  *places = sorted;
  return order;
}

static void cover(const view *v, const problem *p, const segment_list *outlines, memory_pool *pool,
                  bool *is_solid) {
  const box plot = v->page.plot;
  const size_t width = (size_t)plot.width, count = width * (size_t)plot.height;
  point_lattice pixels = {{plot.width, plot.height}};
  const int *columns = lay_out_axis(&v->x, p->grid.x, plot.width, &pixels.places[0], pool),
            *rows = lay_out_axis(&v->y, p->grid.y, plot.height, &pixels.places[1], pool);
  uint8_t *covers = pool_allocate(pool, 3 * count), *marks[] = {covers + count, covers + 2 * count};
  count_covers(outlines, &pixels, covers);
  for (int axis = 0; axis < 2; axis++)
    mark_crossings(outlines, &pixels, axis, marks[axis]);
  for (int y = plot.height - 1; y >= 0; y--)
    for (int x = 0; x < plot.width; x++) {
      const size_t at = (size_t)rows[y] * width + (size_t)columns[x];
      *is_solid++ =
          covers[at] || (marks[0][at] && !covers[at - 1]) || (marks[1][at] && !covers[at - width]);
    }
}

static void paint_bodies(const canvas *c, const view *v, const problem *p,
                         const segment_list *outlines, memory_pool *pool) {
  const box plot = v->page.plot;
  bool *is_solid = pool_allocate(pool, (size_t)plot.width * (size_t)plot.height);
  cover(v, p, outlines, pool, is_solid);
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

bool draw_bodies(const canvas *c, const view *v, const problem *p, const segment_list *outlines,
                 report *r) {
  memory_pool *pool = p->bodies.count > 0 ? allocate_or_fail(r, 1, sizeof *pool) : NULL;
  if (!pool)
    return is_clean(r);
  pool->report = r;
  if (setjmp(pool->out_of_memory) == 0)
    paint_bodies(c, v, p, outlines, pool);
  free_allocations(pool->allocations);
  free(pool);
  return is_clean(r);
}
