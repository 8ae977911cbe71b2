// The outline of a formula body, as closed polygons whose corners lie on it.
//
// Boxes are divided until, in each, the outline is a few chords between its crossings of the box's
// sides. A chord must be nearly straight, and have one branch of the formula at both ends, so the
// boxes close in on every corner. Two boxes share the crossings of their common side, which makes
// the polygons watertight.
//
// The boxes' sides lie at odd shares of the cells. So they mirror and repeat as the grid does, but
// no outline that a user types runs along one, or just touches it.
#include <stdlib.h>

#include "crossings.h"
#include "outlines.h"

static const double LINE_IN_CELL = 0.26180339887, OUTER_THIRD = 0.33861388318;
static const double MOST_BULGE = 0.005; // of a chord's length, up to 0.4 cells
static const double SHORT_SIDE = 1e-3;  // of a cell: such a polygon's side only leads to a corner
static const double COARSEST_CORNER = 3e-3, DUST = 1e-5; // in cells; the latter is a width

enum {
  MOST_CROSSINGS = 16,       // of a box that is not divided
  MOST_BOXES_IN_DOUBT = 16,  // in the search for an island
  ROUGH_LEVELS = 2,          // of division, in which a box with several branches may hide a part
  MOST_BOXES_IN_ONE = 10000, // that a box of the lattice may be divided into
  MOST_CHORDS = 1 << 23
};

typedef struct {
  scanned_line sides[SIDE_COUNT];
} box;

typedef struct {
  vector from, to;
  bool is_at_corner, is_used;
} chord;

typedef struct {
  line_scanner scanner;
  const grid_lines *grid;
  vector shift;
  LIST_OF(chord) chords;
  int boxes;
  double least_box; // whose crossings are joined as they come
  bool is_too_intricate;
  vector place;
} tracer;

// Two lines go through each cell, and one lies beyond each end.
static int count_of_lines(const grid_axis *a) { return 2 * a->count + 2; }

static double lattice_line(const tracer *t, int axis, int n) {
  const grid_axis *a = &t->grid->axes[axis];
  const int last = count_of_lines(a) - 1, i = n == 0 ? 0 : n == last ? a->count - 1 : (n - 1) / 2;
  const double share = n == 0 ? LINE_IN_CELL - 1 : n == last ? 1 - LINE_IN_CELL : LINE_IN_CELL;
  return (a->centres[i] + part_along(t->shift, axis)) +
         (n % 2 && n < last ? -share : share) * a->sizes[i];
}

static const double *range_of(const box *b, int axis) {
  return b->sides[axis ? LEFT : BOTTOM].ends;
}
static double width_of(const box *b, int axis) {
  return range_of(b, axis)[1] - range_of(b, axis)[0];
}

static void part_line(scanned_line whole, double at, scanned_line *low, scanned_line *high) {
  *low = *high = whole;
  low->ends[1] = high->ends[0] = at;
  low->count = first_above(whole.crossings, whole.count, at);
  high->starts_solid = is_solid_at_end(low);
  high->count -= low->count;
  high->crossings = high->count > 0 ? whole.crossings + low->count : NULL;
}

static void split(tracer *t, int depth, formula_code code, box whole, int axis, double at, box *low,
                  box *high) {
  const side behind = axis ? LEFT : BOTTOM, first = axis ? BOTTOM : LEFT;
  *low = *high = whole;
  for (side s = behind; s <= behind + 1; s++)
    part_line(whole.sides[s], at, &low->sides[s], &high->sides[s]);
  scanned_line *wall = &high->sides[first];
  wall->across = at;
  wall->starts_solid = high->sides[behind].starts_solid;
  scan_line(&t->scanner, depth, code, wall, high->sides[behind + 1].starts_solid);
  low->sides[first + 1] = *wall;
}

typedef struct {
  vector at[MOST_CROSSINGS];
  side on[MOST_CROSSINGS];
  int count;
} perimeter;

static const side anticlockwise[] = {BOTTOM, RIGHT, TOP, LEFT};

static int count_of_crossings(const box *b) {
  return b->sides[LEFT].count + b->sides[RIGHT].count + b->sides[BOTTOM].count +
         b->sides[TOP].count;
}

// Anticlockwise, from a crossing into the solid.
static perimeter walk_round(const box *b) {
  perimeter p = {.count = count_of_crossings(b)};
  int next = b->sides[BOTTOM].starts_solid;
  for (int turn = 0; turn < SIDE_COUNT; turn++) {
    const scanned_line *l = &b->sides[anticlockwise[turn]];
    for (int n = 0; n < l->count; n++, next++) {
      p.at[next % p.count] = point_on(l, l->crossings[turn < 2 ? n : l->count - 1 - n]);
      p.on[next % p.count] = anticlockwise[turn];
    }
  }
  return p;
}

// A chord goes from each crossing out of the solid, to the one before it or the one after.
static int end_of_chord(const perimeter *p, int n, int sense) { return (n + sense) % p->count; }

static uint64_t branch_at(tracer *t, int depth, formula_code code, vector p) {
  const double reach = 4 * t->scanner.rounding;
  return prune_at(&t->scanner, depth, code, (double[]){p.x - reach, p.x + reach},
                  (double[]){p.y - reach, p.y + reach})
      .branch;
}

static bool follows_outline(tracer *t, int depth, formula_code code, const perimeter *p, int n,
                            int sense) {
  const int end = end_of_chord(p, n, sense);
  const vector from = p->at[n], along = from_to(from, p->at[end]);
  const double length = magnitude_of(along);
  if (length < t->grid->tolerance / 8)
    return p->on[n] != p->on[end];
  if (p->on[n] == p->on[end])
    return false;
  for (int quarter = 1; quarter < 4; quarter++) {
    const vector at = moved(from, quarter / 4.0, along);
    double reach = MOST_BULGE * fmin(length, 0.4 * t->grid->least_size);
    for (int k = 1; k < p->count; k += 2)
      if (k != n)
        reach =
            fmin(reach, distance_to_segment(at, p->at[k], p->at[end_of_chord(p, k, sense)]) / 2);
    const vector inward = scaled(turned_left(along), fmax(reach, t->scanner.rounding) / length);
    if (!is_solid_point(code, moved(at, 1, inward)) || is_solid_point(code, moved(at, -1, inward)))
      return false;
  }
  return branch_at(t, depth, code, from) == branch_at(t, depth, code, p->at[end]);
}

// 1 or -1, or 0 if neither way of joining the crossings follows the outline.
static int sense_of_chords(tracer *t, int depth, formula_code code, const perimeter *p) {
  for (int sense = 1; sense >= (p->count > 2 ? -1 : 1); sense -= 2) {
    bool follows = true;
    for (int n = 1; n < p->count && follows; n += 2)
      follows = follows_outline(t, depth, code, p, n, sense);
    if (follows)
      return sense;
  }
  return 0;
}

// Whether a box with no crossings holds a point that differs from its sides.
static bool holds_island(tracer *t, int depth, formula_code code, const box *b) {
  vector middles[2][4 * MOST_BOXES_IN_DOUBT], half = {width_of(b, 0) / 2, width_of(b, 1) / 2};
  middles[0][0] = moved((vector){range_of(b, 0)[0], range_of(b, 1)[0]}, 1, half);
  for (int level = 0, count = 1, next = 0; count > 0 && half.x > 1e-6 * t->grid->least_size;
       level++, count = next, half = scaled(half, 0.5)) {
    next = 0;
    for (const vector *p = middles[level % 2]; p < middles[level % 2] + count; p++) {
      const vector aside = {0.0137 * half.x, 0.0071 * half.y}; // off any seam between two parts
      if (is_solid_point(code, moved(*p, 1, aside)) != b->sides[BOTTOM].starts_solid &&
          is_solid_point(code, moved(*p, -1, aside)) != b->sides[BOTTOM].starts_solid)
        return true;
      if (count > MOST_BOXES_IN_DOUBT ||
          prune_at(&t->scanner, depth, code, (double[]){p->x - half.x, p->x + half.x},
                   (double[]){p->y - half.y, p->y + half.y})
                  .truth != SOMEWHERE_PERHAPS)
        continue;
      for (int n = 0; n < 4; n++)
        middles[(level + 1) % 2][next++] =
            (vector){p->x + (n % 2 ? 0.5 : -0.5) * half.x, p->y + (n / 2 ? 0.5 : -0.5) * half.y};
    }
  }
  return false;
}

static void add_chord(tracer *t, vector from, vector to, bool is_at_corner) {
  APPENDED(t->scanner.pool, t->chords) = (chord){from, to, is_at_corner};
}

static void trace_box(tracer *t, int depth, int level, formula_code code, const box *b);

// Into thirds each way, or only the long way if the box is far from square.
static void divide(tracer *t, int depth, int level, formula_code code, const box *b) {
  box parts[9] = {*b};
  int count = 1;
  for (int axis = 0; axis < 2; axis++) {
    const double *range = range_of(b, axis), third = OUTER_THIRD * width_of(b, axis);
    if (2.5 * width_of(b, axis) < width_of(b, !axis))
      continue;
    for (int n = 0; n < count; n++) {
      box *middle = &parts[count + n];
      split(t, depth, code, parts[n], axis, range[0] + third, &parts[n], middle);
      split(t, depth, code, *middle, axis, range[1] - third, middle, &parts[2 * count + n]);
    }
    count *= 3;
  }
  for (int n = 0; n < count; n++)
    trace_box(t, depth, level + 1, code, &parts[n]);
}

static void trace_box(tracer *t, int depth, int level, formula_code code, const box *b) {
  const int count = count_of_crossings(b);
  const bool is_least = fmax(width_of(b, 0), width_of(b, 1)) < t->least_box;
  if (t->is_too_intricate)
    return;
  if (++t->boxes > MOST_BOXES_IN_ONE || t->chords.count > MOST_CHORDS ||
      (is_least && count > MOST_CROSSINGS)) {
    t->is_too_intricate = true;
    t->place = (vector){range_of(b, 0)[0], range_of(b, 1)[0]};
    return;
  }
  const pruned_formula left = prune_at(&t->scanner, depth++, code, range_of(b, 0), range_of(b, 1));
  if (count == 0 &&
      (left.truth != SOMEWHERE_PERHAPS || is_least || !holds_island(t, depth, left.code, b)))
    return;
  if (count > 0 && count <= MOST_CROSSINGS && (left.is_smooth || level >= ROUGH_LEVELS)) {
    const perimeter p = walk_round(b);
    const int sense = is_least ? 1 : sense_of_chords(t, depth, left.code, &p);
    for (int n = 1; n < count && sense != 0; n += 2)
      add_chord(t, p.at[n], p.at[end_of_chord(&p, n, sense)], is_least);
    if (sense != 0)
      return;
  }
  divide(t, depth, level, left.code, b);
}

// In a cusp, rounding may fray the outline at any scale. The boxes then stop sooner.
static void trace_lattice_box(tracer *t, int depth, formula_code code, const box *b) {
  const int first = t->chords.count;
  const double coarsest = COARSEST_CORNER * t->grid->least_size;
  t->least_box = t->grid->tolerance / 4;
  for (bool may_retry = !t->is_too_intricate; may_retry;
       t->least_box = fmin(300 * t->least_box, coarsest)) {
    t->is_too_intricate = false;
    t->boxes = 0;
    t->chords.count = first;
    trace_box(t, depth, 0, code, b);
    may_retry = t->is_too_intricate && t->least_box < coarsest;
  }
}

// A box between these lines of the lattice.
static void trace_block(tracer *t, int depth, formula_code code, const box *b, block lines) {
  if (lines.width == 1 && lines.height == 1) {
    trace_lattice_box(t, depth, code, b);
    return;
  }
  const pruned_formula left = prune_at(&t->scanner, depth++, code, range_of(b, 0), range_of(b, 1));
  if (t->is_too_intricate || (left.truth != SOMEWHERE_PERHAPS && count_of_crossings(b) == 0))
    return;
  const int axis = lines.height > lines.width;
  block low = lines, high = lines;
  const int half = *(axis ? &low.height : &low.width) /= 2;
  *(axis ? &high.height : &high.width) -= half;
  const int middle = *(axis ? &high.j : &high.i) += half;
  box halves[2];
  split(t, depth, left.code, *b, axis, lattice_line(t, axis, middle), &halves[0], &halves[1]);
  trace_block(t, depth, left.code, &halves[0], low);
  trace_block(t, depth, left.code, &halves[1], high);
}

static scanned_line whole_line(tracer *t, formula_code code, int axis, double across, double from,
                               double to) {
  scanned_line l = {axis, across, {from, to}, is_solid_point(code, on_axes(axis, from, across))};
  scan_line(&t->scanner, 0, code, &l, is_solid_point(code, on_axes(axis, to, across)));
  return l;
}

// Its solid stretches close the polygons.
static box outermost_box(tracer *t, formula_code code) {
  double ends[2][2];
  box all;
  for (int n = 0; n < 4; n++)
    ends[n / 2][n % 2] =
        lattice_line(t, n / 2, n % 2 * (count_of_lines(&t->grid->axes[n / 2]) - 1));
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const int axis = s < BOTTOM;
    const scanned_line l = all.sides[s] =
        whole_line(t, code, axis, ends[!axis][s % 2], ends[axis][0], ends[axis][1]);
    const bool is_forward = s == BOTTOM || s == RIGHT;
    for (int n = !l.starts_solid; n <= l.count; n += 2) {
      const vector stretch[] = {point_on(&l, n > 0 ? l.crossings[n - 1] : l.ends[0]),
                                point_on(&l, n < l.count ? l.crossings[n] : l.ends[1])};
      add_chord(t, stretch[!is_forward], stretch[is_forward], true);
    }
  }
  return all;
}

static int by_start(const void *first, const void *second) {
  const vector a = ((const chord *)first)->from, b = ((const chord *)second)->from;
  return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

// NULL once the polygon has closed.
static chord *next_chord(const tracer *t, const chord *last) {
  const chord wanted = {last->to};
  chord *all = t->chords.items,
        *found = bsearch(&wanted, all, (size_t)t->chords.count, sizeof *all, by_start);
  while (found && found > all && by_start(found - 1, &wanted) == 0)
    found--;
  for (; found && found < all + t->chords.count && by_start(found, &wanted) == 0; found++)
    if (!found->is_used)
      return found;
  return NULL;
}

static bool is_short(const tracer *t, const chord *c) {
  return distance(c->from, c->to) < SHORT_SIDE * t->grid->least_size;
}

// Leaves out the steps toward a corner, and what is so thin that only rounding can have made it.
static void add_polygon(const tracer *t, const chord *loop, int count, int body,
                        vector_list *corners, segment_list *list) {
  memory_pool *pool = t->scanner.pool;
  for (int keeps_all = 0; keeps_all < 2; keeps_all++) {
    double length = 0;
    corners->count = 0;
    for (int n = 0; n < count; n++) {
      const chord *before = &loop[(n + count - 1) % count], *own = &loop[n];
      length += distance(own->from, own->to);
      if (keeps_all || before->is_at_corner || own->is_at_corner || !is_short(t, before) ||
          !is_short(t, own))
        APPENDED(pool, *corners) = from_to(t->shift, own->from);
    }
    const double size = t->grid->least_size,
                 least_width = length < 4 * size ? DUST * size : t->grid->tolerance;
    if (fabs(area_of_polygon(corners->items, corners->count, NULL)) <= length * least_width / 2)
      continue;
    for (int n = 0; n < corners->count; n++)
      APPENDED(pool, *list) = (outline_segment){
          corners->items[n], corners->items[(n + 1) % corners->count], body, SOLID_SIDE};
    return;
  }
}

static void join_chords(const tracer *t, int body, segment_list *list) {
  LIST_OF(chord) loop = {0};
  vector_list corners = {0};
  qsort(t->chords.items, (size_t)t->chords.count, sizeof *t->chords.items, by_start);
  for (int n = 0; n < t->chords.count; n++) {
    loop.count = 0;
    for (chord *c = &t->chords.items[n]; c && !c->is_used; c = next_chord(t, c)) {
      c->is_used = true;
      APPENDED(t->scanner.pool, loop) = *c;
    }
    add_polygon(t, loop.items, loop.count, body, &corners, list);
  }
}

static tracer tracer_for(formula_code code, const grid_lines *grid, memory_pool *pool) {
  return (tracer){{pool, grid->rounding, 0.17 * grid->least_size, code.length}, grid};
}

bool trace_formula(formula_code code, int body, const grid_lines *grid, vector shift,
                   segment_list *list, vector *place, memory_pool *pool) {
  tracer t = tracer_for(code, grid, pool);
  t.shift = shift;
  const box all = outermost_box(&t, code);
  trace_block(
      &t, 0, code, &all,
      (block){0, 0, count_of_lines(&grid->axes[0]) - 1, count_of_lines(&grid->axes[1]) - 1});
  *place = t.place;
  if (!t.is_too_intricate && t.chords.count > 0)
    join_chords(&t, body, list);
  return !t.is_too_intricate;
}

bool formula_meets_line(formula_code code, const grid_lines *grid, int axis, double place,
                        memory_pool *pool) {
  tracer t = tracer_for(code, grid, pool);
  const double *range = grid->axes[!axis].range;
  const scanned_line l = whole_line(&t, code, !axis, place, range[0], range[1]);
  return l.starts_solid || l.count > 0;
}
