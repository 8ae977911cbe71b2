// A cell at x may be as large as
//
//     h(x) = the least over the entries of (size + ln(growth) distance from x to the entry's
//     range).
//
// The edges divide the integral of dx / h evenly, into parts of 1 or just less. Where h is linear,
// the cells then form a geometric series, so none exceeds `growth` times its neighbour.
#include <math.h>
#include <stdlib.h>

#include "axes.h"
#include "base/ordering.h"
#include "grid/grid.h"
#include "math/exponential.h"
#include "math/logarithm.h"

// Places are from the domain's centre.
typedef struct {
  double low, high, size;
} fine_range;

// A stretch over which h is linear.
typedef struct {
  double start, size, slope;
  double cells; // the integral over it
} ramp;

typedef struct {
  memory_pool *pool;
  double half, slope; // of the domain's length; and ln(growth)
  LIST_OF(fine_range) ranges;
  LIST_OF(ramp) ramps;
  double cells;
} size_profile;

// Each is wider by a cell, so that one which lies partly within it is fine too.
static void list_ranges(size_profile *s, const problem *p, int axis, bool is_periodic,
                        double sign) {
  const double centre = centre_along(&p->mesh, axis);
  for (const fine_settings *f = p->grid.fine.items; f < p->grid.fine.items + p->grid.fine.count;
       f++)
    for (int image = -is_periodic; image <= is_periodic && !isnan(f->range[axis][0]); image++) {
      const double a = sign * (f->range[axis][0] - centre), b = sign * (f->range[axis][1] - centre);
      APPENDED(s->pool, s->ranges) =
          (fine_range){fmax(fmin(a, b), -s->half) - f->size + 2 * image * s->half,
                       fmin(fmax(a, b), s->half) + f->size + 2 * image * s->half, f->size};
    }
}

static double size_at(const size_profile *s, double x) {
  double least = INFINITY;
  for (const fine_range *f = s->ranges.items; f < s->ranges.items + s->ranges.count; f++)
    least = fmin(least, f->size + s->slope * fmax(fmax(f->low - x, x - f->high), 0));
  return least;
}

// ln(1 + x) / x and (exp(x) - 1) / x, which keep their digits near 0.
static double log_ratio(double x) { return 1 + x == 1 ? 1 : logarithm(1 + x) / ((1 + x) - 1); }
static double exp_ratio(double x) {
  const double grown = exponential(x);
  return grown == 1 ? 1 : (grown - 1) / logarithm(grown);
}

// A falling one is measured from its fine end, where rounding cannot take h to 0.
static void add_ramp(size_profile *s, double from, double to, double least, double slope) {
  if (!(to > from))
    return;
  const double cells = (to - from) / least * log_ratio(fabs(slope) * (to - from) / least);
  APPENDED(s->pool, s->ramps) = (ramp){slope < 0 ? to : from, least, slope, cells};
  s->cells += cells;
}

// No range ends between these two, so h rises, stays level and falls.
static void add_ramps_between(size_profile *s, double from, double to) {
  const double first = size_at(s, from), last = size_at(s, to),
               top = 0.5 * (first + last + s->slope * (to - from));
  double level = top;
  for (const fine_range *f = s->ranges.items; f < s->ranges.items + s->ranges.count; f++)
    level = f->low <= from && to <= f->high ? fmin(level, f->size) : level;
  const double risen = level > first ? fmin(from + (level - first) / s->slope, to) : from,
               falling = level > last ? fmax(to - (level - last) / s->slope, risen) : to;
  add_ramp(s, from, risen, first, s->slope);
  add_ramp(s, risen, falling, level, 0);
  add_ramp(s, falling, to, last, -s->slope);
}

// For a `sign` of -1, of the mirror image.
static size_profile profile_of(const problem *p, int axis, bool is_periodic, double sign,
                               memory_pool *pool) {
  const double *domain = axis ? p->grid.y : p->grid.x;
  size_profile s = {pool, 0.5 * (domain[1] - domain[0]), logarithm(p->grid.growth)};
  list_ranges(&s, p, axis, is_periodic, sign);
  const int count = 2 * s.ranges.count + 2;
  double *ends = pool_allocate(pool, (size_t)count * sizeof *ends);
  for (int n = 0; n < count; n++) {
    const fine_range *f = n < 2 ? &(fine_range){-s.half, s.half} : &s.ranges.items[n / 2 - 1];
    ends[n] = fmin(fmax(n % 2 ? f->high : f->low, -s.half), s.half);
  }
  qsort(ends, (size_t)count, sizeof *ends, by_size);
  for (int n = 1; n < count; n++)
    if (ends[n] > ends[n - 1])
      add_ramps_between(&s, ends[n - 1], ends[n]);
  return s;
}

double count_stretched_cells(const problem *p, int axis, bool is_periodic, memory_pool *pool) {
  const double cells = fmax(profile_of(p, axis, is_periodic, 1, pool).cells,
                            profile_of(p, axis, is_periodic, -1, pool).cells);
  return ceil(cells * (1 - 1e-13)); // so that rounding adds none
}

static double *edges_of(const size_profile *s, int count) {
  double *edges = pool_allocate(s->pool, ((size_t)count + 1) * sizeof *edges), before = 0;
  const ramp *at = s->ramps.items, *last = at + s->ramps.count - 1;
  for (int n = 1; n < count && at; n++) {
    const double wanted = s->cells * n / count;
    for (; at < last && before + at->cells < wanted; at++)
      before += at->cells;
    const double cells = wanted - before - (at->slope < 0 ? at->cells : 0);
    edges[n] = at->start + at->size * cells * exp_ratio(at->slope * cells);
  }
  edges[0] = -s->half;
  edges[count] = s->half;
  return edges;
}

// Each is the mean of what either end gives, so that a symmetric description has symmetric bits.
const double *stretched_edges(const problem *p, int axis, bool is_periodic, memory_pool *pool) {
  const int count = count_along(&p->mesh, axis);
  const size_profile onward = profile_of(p, axis, is_periodic, 1, pool),
                     mirrored = profile_of(p, axis, is_periodic, -1, pool);
  double *edges = edges_of(&onward, count);
  const double *images = edges_of(&mirrored, count);
  for (int n = 0; n <= count; n++)
    edges[n] = 0.5 * (edges[n] - images[count - n]);
  return edges;
}
