#include "outlines.h"

static formula_code code_of(const problem *p, const body_settings *b) {
  return (formula_code){p->program.code + b->where.code.first, b->where.code.count};
}

static double period_of(const grid_axis *a) { return a->range[1] - a->range[0]; }

// Whether it stops short of the lines a period beyond each side.
static bool ends_along(const problem *p, const body_settings *b, const grid_lines *grid, int axis,
                       memory_pool *pool) {
  const grid_axis *a = &grid->axes[axis];
  const double low = a->range[0] - period_of(a), high = a->range[1] + period_of(a);
  if (b->where.text)
    return !formula_meets_line(code_of(p, b), grid, axis, low, pool) &&
           !formula_meets_line(code_of(p, b), grid, axis, high, pool);
  for (int n = 0; n < b->outline.count; n++)
    if (b->outline.items[n][axis] <= low || b->outline.items[n][axis] >= high)
      return false;
  return true;
}

static void add_points(const body_settings *b, int body, vector shift, segment_list *list,
                       memory_pool *pool) {
  const vector *corners = (const vector *)b->outline.items;
  const int count = b->outline.count;
  const bool is_plate = b->line.count > 0,
             is_clockwise = !is_plate && area_of_polygon(corners, count, NULL) < 0;
  for (int n = 0; n < count - is_plate; n++) {
    const vector ends[] = {from_to(shift, corners[n]), from_to(shift, corners[(n + 1) % count])};
    APPENDED(pool, *list) = (outline_segment){ends[is_clockwise], ends[!is_clockwise], body,
                                              is_plate ? PLATE : SOLID_SIDE};
  }
}

bool find_outlines(outline_set *all, const problem *p, const grid_lines *grid, memory_pool *pool) {
  for (int body = 0; body < p->bodies.count; body++) {
    const body_settings *b = &p->bodies.items[body];
    bool *wraps = all->wraps[body];
    for (int axis = 0; axis < 2; axis++)
      wraps[axis] = grid->axes[axis].is_periodic && ends_along(p, b, grid, axis, pool);
    for (int across = -wraps[0]; across <= wraps[0]; across++)
      for (int up = -wraps[1]; up <= wraps[1]; up++) {
        const vector shift = {across * period_of(&grid->axes[0]), up * period_of(&grid->axes[1])};
        vector place;
        if (!b->where.text)
          add_points(b, body, shift, &all->segments, pool);
        else if (!trace_formula(code_of(p, b), body, grid, shift, &all->segments, &place, pool))
          return refuse(pool->report,
                        "%s: its outline near (%.6g, %.6g) has far more detail than cells of %g x "
                        "%g can hold; smooth it, or give the grid a finer resolution",
                        b->key, place.x, place.y, p->mesh.dx, p->mesh.dy);
      }
  }
  return true;
}

// What lies beyond the side is moved out to the line `far`, where it still closes the outline. A
// point within rounding of the side counts as beyond it.
static void continue_past(segment_list *list, side which, double place, double far,
                          double tolerance, memory_pool *pool) {
  const int axis = (int)which / 2;
  const double outward = which % 2 ? 1 : -1;
  for (int n = 0, count = list->count; n < count; n++) {
    const outline_segment whole = list->items[n];
    const double depths[] = {outward * (part_along(whole.from, axis) - place),
                             outward * (part_along(whole.to, axis) - place)};
    const bool is_beyond[] = {depths[0] > -tolerance, depths[1] > -tolerance};
    const vector from = on_axes(axis, far, part_along(whole.from, !axis)),
                 to = on_axes(axis, far, part_along(whole.to, !axis));
    list->items[n].from = is_beyond[0] ? from : whole.from;
    list->items[n].to = is_beyond[1] ? to : whole.to;
    if (is_beyond[0] == is_beyond[1])
      continue;
    const int out = is_beyond[1];
    const vector inner = out ? whole.from : whole.to, outer = out ? whole.to : whole.from;
    const double across = depths[out] <= 0
                              ? part_along(outer, !axis)
                              : part_along(moved(inner, depths[!out] / (depths[!out] - depths[out]),
                                                 from_to(inner, outer)),
                                           !axis);
    const vector path[] = {inner, on_axes(axis, place, across), on_axes(axis, far, across),
                           out ? to : from};
    for (int k = 0; k < 3; k++)
      *(k == 0 ? &list->items[n] : &APPENDED(pool, *list)) =
          (outline_segment){path[k + !out], path[k + out], whole.body, whole.kind};
  }
}

void continue_outlines(segment_list *list, const problem *p, const grid_lines *whole,
                       memory_pool *pool) {
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const double place = (s < BOTTOM ? p->grid.x : p->grid.y)[s % 2],
                 end = whole->axes[s / 2].range[s % 2];
    if (has_margin(p, s))
      continue_past(list, s, place, end + 0.25 * (end - place), 4 * whole->tolerance, pool);
  }
}

// The lattice's lines along an axis that a segment crosses.
static span lines_crossed(const outline_segment *s, const point_lattice *at, int axis) {
  const double a = part_along(s->from, !axis), b = part_along(s->to, !axis);
  const int first = first_above(at->places[!axis], at->count[!axis], fmin(a, b));
  return (span){first, first_above(at->places[!axis], at->count[!axis], fmax(a, b)) - first};
}

// The first point past the crossing on one of those, or their count.
static int point_past(const outline_segment *s, const point_lattice *at, int axis, int line) {
  const vector along = from_to(s->from, s->to);
  const double share =
      (at->places[!axis][line] - part_along(s->from, !axis)) / part_along(along, !axis);
  return first_above(at->places[axis], at->count[axis],
                     part_along(moved(s->from, share, along), axis));
}

void count_covers(const segment_list *list, const point_lattice *at, uint8_t *covers) {
  const size_t width = (size_t)at->count[0];
  for (const outline_segment *s = list->items; s < list->items + list->count; s++) {
    const span rows = s->kind == SOLID_SIDE ? lines_crossed(s, at, 0) : (span){0};
    for (int j = rows.first; j < rows.first + rows.count; j++) {
      const size_t i = (size_t)point_past(s, at, 0, j);
      if (i < width)
        covers[(size_t)j * width + i] += s->to.y < s->from.y ? 1 : UINT8_MAX;
    }
  }
  for (uint8_t *row = covers; row < covers + width * (size_t)at->count[1]; row += width) {
    uint8_t so_far = 0;
    for (size_t i = 0; i < width; i++)
      row[i] = so_far += row[i];
  }
}

void mark_crossings(const segment_list *list, const point_lattice *at, int axis, uint8_t *marks) {
  for (const outline_segment *s = list->items; s < list->items + list->count; s++) {
    const span lines = lines_crossed(s, at, axis);
    for (int line = lines.first; line < lines.first + lines.count; line++) {
      const int n = point_past(s, at, axis, line);
      if (n > 0 && n < at->count[axis])
        marks[(size_t)(axis ? n : line) * (size_t)at->count[0] + (size_t)(axis ? line : n)] = 1;
    }
  }
}

int body_at(const segment_list *list, vector p) {
  int windings[MAX_BODIES] = {0}, nearest = 0;
  double least = INFINITY;
  for (const outline_segment *s = list->items; s < list->items + list->count; s++) {
    const double gap = distance_to_segment(p, s->from, s->to);
    windings[s->body] += s->kind == SOLID_SIDE ? winding_of_side(p, s->from, s->to) : 0;
    nearest = gap < least ? s->body : nearest;
    least = fmin(least, gap);
  }
  for (int body = 0; body < MAX_BODIES; body++)
    if (windings[body] != 0)
      return body;
  return nearest;
}
