#include "crossings.h"

#include <stdlib.h>
#include <string.h>

#include "base/ordering.h"

// Loose bounds leave many stretches in doubt at once. Past this many, their ends decide.
enum { MOST_IN_DOUBT = 64 };
enum { HAIR = 8 }; // roundings

typedef struct {
  double ends[2];
  bool is_solid[2];
} stretch;

pruned_formula prune_at(line_scanner *s, int depth, formula_code code, const double x[2],
                        const double y[2]) {
  if (!s->rooms[depth])
    s->rooms[depth] = pool_allocate(s->pool, (size_t)(s->code_length + 1) * sizeof(instruction));
  return prune(code, x, y, s->rooms[depth]);
}

bool is_solid_point(formula_code code, vector p) {
  double value;
  evaluate(&(program){code.code}, (span){0, code.length}, &(points){{p.x}, p.y}, &value);
  return value != 0 && !isnan(value);
}

static pruned_formula prune_on(line_scanner *s, int depth, formula_code code, const scanned_line *l,
                               const stretch *part) {
  const double across[] = {l->across, l->across};
  return prune_at(s, depth, code, l->axis ? across : part->ends, l->axis ? part->ends : across);
}

// Returns whether the bounds settle the stretch.
static bool is_settled(line_scanner *s, const stretch *part, coverage truth) {
  for (int end = 0; end < 2 && truth != SOMEWHERE_PERHAPS; end++)
    if (part->is_solid[end] != (truth == EVERYWHERE))
      APPENDED(s->pool, s->found) = part->ends[end];
  return truth != SOMEWHERE_PERHAPS;
}

static double middle_of(const stretch *part) { return 0.5 * (part->ends[0] + part->ends[1]); }

static void halve(formula_code code, const scanned_line *l, stretch whole, stretch halves[2]) {
  const double middle = middle_of(&whole);
  const bool is_solid = is_solid_point(code, point_on(l, middle));
  halves[0] = (stretch){{whole.ends[0], middle}, {whole.is_solid[0], is_solid}};
  halves[1] = (stretch){{middle, whole.ends[1]}, {is_solid, whole.is_solid[1]}};
}

static void bisect(line_scanner *s, formula_code code, const scanned_line *l, stretch part) {
  if (part.is_solid[0] == part.is_solid[1])
    return;
  for (stretch halves[2]; part.ends[1] - part.ends[0] > s->rounding / 16 &&
                          middle_of(&part) > part.ends[0] && middle_of(&part) < part.ends[1];) {
    halve(code, l, part, halves);
    part = halves[halves[0].is_solid[0] == halves[0].is_solid[1]];
  }
  APPENDED(s->pool, s->found) = middle_of(&part);
}

// Level by level, so that a mirrored line gives up at the same length.
static void search_short(line_scanner *s, int depth, formula_code code, const scanned_line *l,
                         stretch whole) {
  stretch parts[2][2 * MOST_IN_DOUBT];
  parts[0][0] = whole;
  for (int level = 0, count = 1, next = 0; count > 0; level++, count = next) {
    next = 0;
    for (const stretch *part = parts[level % 2]; part < parts[level % 2] + count; part++) {
      const pruned_formula left = prune_on(s, depth, code, l, part);
      const double length = part->ends[1] - part->ends[0];
      if (is_settled(s, part, left.truth))
        continue;
      if (count > MOST_IN_DOUBT || length < 4 * s->rounding ||
          (left.is_smooth && length < s->short_length && part->is_solid[0] != part->is_solid[1])) {
        bisect(s, left.code, l, *part);
      } else {
        halve(left.code, l, *part, &parts[(level + 1) % 2][next]);
        next += 2;
      }
    }
  }
}

static void search(line_scanner *s, int depth, formula_code code, const scanned_line *l,
                   stretch part) {
  const pruned_formula left = prune_on(s, depth, code, l, &part);
  if (is_settled(s, &part, left.truth))
    return;
  if (part.ends[1] - part.ends[0] < 4 * s->short_length) {
    search_short(s, depth + 1, left.code, l, part);
    return;
  }
  stretch halves[2];
  halve(left.code, l, part, halves);
  search(s, depth + 1, left.code, l, halves[0]);
  search(s, depth + 1, left.code, l, halves[1]);
}

void scan_line(line_scanner *s, int depth, formula_code code, scanned_line *l, bool ends_solid) {
  const int first = s->found.count;
  search(s, depth, code, l, (stretch){{l->ends[0], l->ends[1]}, {l->starts_solid, ends_solid}});
  if (s->found.count > first + 1)
    qsort(s->found.items + first, (size_t)(s->found.count - first), sizeof *s->found.items,
          by_size);
  int end = first;
  for (int n = first; n < s->found.count; n++) { // two parts that meet leave no gap
    if (end > first && s->found.items[n] - s->found.items[end - 1] < HAIR * s->rounding)
      end--;
    else
      s->found.items[end++] = s->found.items[n];
  }
  s->found.count = end;
  l->count = end - first;
  l->crossings = l->count > 0 ? s->found.items + first : NULL;
}
