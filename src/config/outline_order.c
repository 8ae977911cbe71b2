#include "outline_order.h"

#include <math.h>
#include <string.h>

#include "physics/power.h"

double distance_between(const double a[2], const double b[2]) {
  return hypotenuse(a[0] - b[0], a[1] - b[1]);
}

// Positive if the point lies to the left of the line.
static double side_of(const double *from, const double *to, const double *point) {
  return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

// The ends of the two surfaces, if the second starts at `split`.
typedef struct {
  const double *nose, *tail, *other_nose, *other_tail;
} surface_ends;

static surface_ends ends_of(point_list list, int split) {
  return (surface_ends){list.items[0], list.items[split - 1], list.items[split],
                        list.items[list.count - 1]};
}

static bool lie_side_by_side(surface_ends e) {
  const double near = distance_between(e.tail, e.other_nose) / 4;
  return distance_between(e.nose, e.other_nose) < near &&
         distance_between(e.tail, e.other_tail) < near;
}

// Taken as a polygon, the list jumps from each tail to the other nose. If those two edges touch or
// cross, it is no simple polygon.
static bool jumps_meet(surface_ends e) {
  return side_of(e.tail, e.other_nose, e.nose) * side_of(e.tail, e.other_nose, e.other_tail) <= 0 &&
         side_of(e.other_tail, e.nose, e.tail) * side_of(e.other_tail, e.nose, e.other_nose) <= 0;
}

static point_list without_first(point_list list) {
  return (point_list){list.items + 1, list.count - 1};
}

bool starts_with_counts(point_list list) {
  const double upper = list.items[0][0], lower = list.items[0][1];
  if (upper < 2 || lower < 2 || upper != floor(upper) || upper + lower != list.count - 1)
    return false;
  const surface_ends e = ends_of(without_first(list), (int)upper);
  return lie_side_by_side(e) || jumps_meet(e);
}

static bool has_only_short_steps(point_list list, int split) {
  const double jump = distance_between(list.items[split - 1], list.items[split]);
  for (int n = 1; n < list.count; n++)
    if (n != split && distance_between(list.items[n - 1], list.items[n]) > jump / 2)
      return false;
  return true;
}

// Returns where the second surface starts, or 0.
static int find_split(point_list list) {
  for (int split = 2; split <= list.count - 2; split++) {
    const surface_ends e = ends_of(list, split);
    if (lie_side_by_side(e) && (jumps_meet(e) || has_only_short_steps(list, split)))
      return split;
  }
  return 0;
}

// If the second point is the nose of both, the first is something else.
bool starts_with_nose(point_list list) {
  const int split = find_split(list);
  return split > 0 && (distance_between(list.items[0], list.items[split]) == 0 ||
                       distance_between(list.items[1], list.items[split]) > 0);
}

point_list in_one_loop(memory_pool *pool, point_list list) {
  const bool is_counted = starts_with_counts(list);
  const int split = is_counted ? (int)list.items[0][0] : find_split(list);
  if (is_counted)
    list = without_first(list);
  const point_list loop = {pool_allocate(pool, (size_t)list.count * sizeof *list.items),
                           list.count};
  for (int n = 0; n < list.count; n++)
    memcpy(loop.items[n], list.items[n < split ? split - 1 - n : n], sizeof *list.items);
  return loop;
}
