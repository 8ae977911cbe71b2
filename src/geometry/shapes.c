#include "shapes.h"

#include <float.h>
#include <stdlib.h>

#include "formula/bounds.h"

// In cells. A formula whose bounds are loose everywhere is searched at the coarser spacing.
static const double FINEST_SEARCH = 1e-7, COARSEST_SEARCH = 0.25;

// One body on one line. Its intervals are moved back by `shift`, which is a whole number of
// periods.
typedef struct {
  const shapes *shapes;
  int body, axis;
  double place, shift, finest;
  interval_list *found;
  int first; // of those that this search has found
} search;

static void add_interval(search *s, double from, double to) {
  interval_list *list = s->found;
  from -= s->shift + s->shapes->tolerance[s->axis];
  to -= s->shift - s->shapes->tolerance[s->axis];
  if (list->count > s->first && list->items[list->count - 1].to >= from) {
    list->items[list->count - 1].to = to;
    return;
  }
  list->items = pool_grow(s->shapes->pool, list->items, (size_t)list->count, sizeof *list->items);
  list->items[list->count++] = (solid_interval){from, to, s->body, s->body};
}

static span code_of(const search *s) {
  return s->shapes->problem->bodies.items[s->body].where.code;
}

static bool is_inside(const search *s, double along) {
  double value;
  evaluate(&s->shapes->problem->program, code_of(s),
           &(points){{s->axis ? s->place : along}, s->axis ? along : s->place}, &value);
  return value != 0 && !isnan(value);
}

// The point inside that is nearest to the outline.
static double bisect(const search *s, double inside, double outside) {
  while (fabs(inside - outside) > s->shapes->tolerance[s->axis] / 16) {
    const double middle = (inside + outside) / 2;
    if (middle == inside || middle == outside)
      break;
    *(is_inside(s, middle) ? &inside : &outside) = middle;
  }
  return inside;
}

static void search_formula(search *s, double from, double to) {
  const problem *p = s->shapes->problem;
  const points low = {{s->axis ? s->place : from}, s->axis ? from : s->place},
               high = {{s->axis ? s->place : to}, s->axis ? to : s->place};
  const double size = s->axis ? p->mesh.dy : p->mesh.dx;
  const coverage found = where_true(&p->program, code_of(s), &low, &high);
  if (found != SOMEWHERE_PERHAPS) {
    s->finest = to - from > size ? FINEST_SEARCH : s->finest;
    if (found == EVERYWHERE)
      add_interval(s, from, to);
  } else if (to - from > fmax(s->finest * size, s->shapes->tolerance[s->axis])) {
    search_formula(s, from, (from + to) / 2);
    search_formula(s, (from + to) / 2, to);
  } else {
    const bool starts = is_inside(s, from), ends = is_inside(s, to);
    if (starts || ends)
      add_interval(s, starts ? from : bisect(s, to, from), ends ? to : bisect(s, from, to));
    s->finest = starts == ends ? fmin(2 * s->finest, COARSEST_SEARCH) : s->finest;
  }
}

static int by_start(const void *first, const void *second) {
  const solid_interval *a = first, *b = second;
  return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
                            : a->from_body - b->from_body;
}

// The outline's crossings, sorted, go in and out by turns. They wait at the end of the list.
static void search_polygon(search *s) {
  const point_list *outline = &s->shapes->problem->bodies.items[s->body].outline;
  const int along = s->axis, across = !along;
  const double *range = s->shapes->box[s->body][across];
  interval_list *list = s->found;
  const double *last = outline->items[outline->count - 1];
  for (int n = 0; n < outline->count && s->place >= range[0] && s->place <= range[1];
       last = outline->items[n++]) {
    const double *next = outline->items[n], *low = last[across] < next[across] ? last : next,
                 *high = low == last ? next : last;
    if (s->place < low[across] || s->place >= high[across])
      continue;
    list->items = pool_grow(s->shapes->pool, list->items, (size_t)list->count, sizeof *list->items);
    list->items[list->count++] =
        (solid_interval){low[along] + (high[along] - low[along]) * ((s->place - low[across]) /
                                                                    (high[across] - low[across]))};
  }
  const int crossings = list->count - s->first;
  if (crossings == 0)
    return;
  solid_interval *sorted = list->items + s->first;
  qsort(sorted, (size_t)crossings, sizeof *sorted, by_start);
  const double tolerance = s->shapes->tolerance[along];
  for (int n = 0; n < crossings / 2; n++)
    sorted[n] = (solid_interval){sorted[2 * n].from - s->shift - tolerance,
                                 sorted[2 * n + 1].from - s->shift + tolerance, s->body, s->body};
  list->count = s->first + crossings / 2;
}

static void search_line(const shapes *all, int body, int axis, double place, double shift,
                        interval_list *found) {
  const double *range = domain_along(all->problem, axis), tolerance = all->tolerance[axis];
  search s = {all, body, axis, place, shift, FINEST_SEARCH, found, found->count};
  if (all->problem->bodies.items[body].where.text)
    search_formula(&s, range[0] + shift - tolerance, range[1] + shift + tolerance);
  else
    search_polygon(&s);
}

static double period_along(const problem *p, int axis) {
  return domain_along(p, axis)[1] - domain_along(p, axis)[0];
}

// Whether it stops short of the lines a period beyond each side.
static bool ends_along(const shapes *all, int body, int axis) {
  const problem *p = all->problem;
  interval_list found = {0};
  search_line(all, body, !axis, domain_along(p, axis)[0] - period_along(p, axis), 0, &found);
  search_line(all, body, !axis, domain_along(p, axis)[1] + period_along(p, axis), 0, &found);
  return found.count == 0;
}

shapes shapes_of(const problem *p, memory_pool *pool) {
  shapes all = {p, pool};
  for (int axis = 0; axis < 2; axis++)
    all.tolerance[axis] =
        8 * DBL_EPSILON * fmax(fabs(domain_along(p, axis)[0]), fabs(domain_along(p, axis)[1]));
  for (int n = 0; n < 2 * p->bodies.count; n++) {
    const point_list *outline = &p->bodies.items[n / 2].outline;
    double *range = all.box[n / 2][n % 2];
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (int k = 0; k < outline->count; k++) {
      range[0] = fmin(range[0], outline->items[k][n % 2]);
      range[1] = fmax(range[1], outline->items[k][n % 2]);
    }
    all.wraps[n / 2][n % 2] = is_periodic_along(p, n % 2) && ends_along(&all, n / 2, n % 2);
  }
  return all;
}

void add_intervals(const shapes *all, int body, int axis, double place, interval_list *found) {
  const problem *p = all->problem;
  for (int n = body == UNSET ? 0 : body; n < (body == UNSET ? p->bodies.count : body + 1); n++)
    for (int along = -all->wraps[n][axis]; along <= all->wraps[n][axis]; along++)
      for (int across = -all->wraps[n][!axis]; across <= all->wraps[n][!axis]; across++)
        for (int sign = -1; sign <= 1; sign += 2)
          search_line(all, n, axis,
                      place + across * period_along(p, !axis) + sign * all->tolerance[!axis],
                      along * period_along(p, axis), found);
}

void join_intervals(interval_list *list) {
  if (list->count == 0)
    return;
  qsort(list->items, (size_t)list->count, sizeof *list->items, by_start);
  solid_interval *last = list->items;
  for (const solid_interval *next = last + 1; next < list->items + list->count; next++) {
    if (next->from > last->to)
      *++last = *next;
    else if (next->to > last->to)
      *last = (solid_interval){last->from, next->to, last->from_body, next->to_body};
  }
  list->count = (int)(last - list->items) + 1;
}
