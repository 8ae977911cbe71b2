#include "arrangement.h"

enum { ATTEMPTS = 8 };

static double snapped(double place, double half_size, double tolerance) {
  return fabs(fabs(place) - half_size) <= tolerance ? copysign(half_size, place) : place;
}

static vector snapped_to_sides(const cell_frame *f, vector p) {
  return (vector){snapped(p.x, f->half_size.x, f->tolerance),
                  snapped(p.y, f->half_size.y, f->tolerance)};
}

bool clip_to_frame(const cell_frame *f, outline_segment *s) {
  vector ends[] = {snapped_to_sides(f, s->from), snapped_to_sides(f, s->to)};
  const vector along = from_to(ends[0], ends[1]), origin = ends[0];
  for (side which = LEFT; which < SIDE_COUNT; which++) {
    const int axis = which / 2;
    const double sign = which % 2 ? 1 : -1, limit = part_along(f->half_size, axis);
    const bool is_beyond[] = {sign * part_along(ends[0], axis) > limit,
                              sign * part_along(ends[1], axis) > limit};
    if (is_beyond[0] && is_beyond[1])
      return false;
    if (!is_beyond[0] && !is_beyond[1])
      continue;
    const double share = (sign * limit - part_along(origin, axis)) / part_along(along, axis);
    ends[is_beyond[1]] = snapped_to_sides(
        f, on_axes(axis, sign * limit, part_along(moved(origin, share, along), !axis)));
  }
  s->from = ends[0];
  s->to = ends[1];
  return true;
}

static int vertex_at(arrangement *a, vector p) {
  for (int n = 0; n < a->vertices.count; n++)
    if (fabs(a->vertices.items[n].x - p.x) <= a->frame.tolerance &&
        fabs(a->vertices.items[n].y - p.y) <= a->frame.tolerance)
      return n;
  APPENDED(a->pool, a->vertices) = p;
  APPENDED(a->pool, a->first_out) = UNSET;
  return a->vertices.count - 1;
}

// How far a segment's ends lie to the left of another's line, times that one's length.
static bool straddles(const outline_segment *s, const outline_segment *line, double tolerance,
                      double lefts[2]) {
  const vector along = from_to(line->from, line->to);
  lefts[0] = cross(along, from_to(line->from, s->from));
  lefts[1] = cross(along, from_to(line->from, s->to));
  return lefts[0] * lefts[1] < 0 &&
         fmin(fabs(lefts[0]), fabs(lefts[1])) > tolerance * magnitude_of(along);
}

static void add_vertices(arrangement *a) {
  const outline_segment *end = a->clipped.items + a->clipped.count;
  for (outline_segment *s = a->clipped.items; s < end; s++) {
    const int from = vertex_at(a, s->from), to = vertex_at(a, s->to);
    s->from = a->vertices.items[from];
    s->to = a->vertices.items[to];
  }
  double lefts[2];
  for (const outline_segment *s = a->clipped.items + SIDE_COUNT; s < end; s++)
    for (const outline_segment *other = s + 1; other < end; other++)
      if (straddles(other, s, a->frame.tolerance, lefts) &&
          straddles(s, other, a->frame.tolerance, lefts))
        vertex_at(a, snapped_to_sides(&a->frame, moved(s->from, lefts[0] / (lefts[0] - lefts[1]),
                                                       from_to(s->from, s->to))));
}

// The half-edge, which is made if there is none yet.
static int edge_between(arrangement *a, int from, int to) {
  for (int e = a->first_out.items[from]; e != UNSET; e = a->next_out.items[e])
    if (a->edges.items[e ^ 1].from == to)
      return e;
  for (int n = 0; n < 2; n++) {
    int *first = &a->first_out.items[n ? to : from];
    APPENDED(a->pool, a->next_out) = *first;
    *first = a->edges.count;
    APPENDED(a->pool, a->edges) = (half_edge){n ? to : from, UNSET, UNSET, UNSET, UNSET};
  }
  return a->edges.count - 2;
}

// Of bodies that share a wall, the first has it.
static void give_wall(half_edge *e, int body, bool faces_away) {
  if (e->body != UNSET && (faces_away == e->faces_away ? body > e->body : faces_away))
    return;
  e->body = body;
  e->faces_away = faces_away;
}

// Lists the vertices that lie on a segment, in their order.
static void find_vertices_on(arrangement *a, const outline_segment *s) {
  const vector along = from_to(s->from, s->to);
  const double squared = dot(along, along), slack = 1.5 * a->frame.tolerance * sqrt(squared);
  a->on_segment.count = 0;
  for (int n = 0; n < a->vertices.count && squared > 0; n++) {
    const vector p = from_to(s->from, a->vertices.items[n]);
    const vertex_on_segment found = {dot(p, along), n};
    if (fabs(cross(along, p)) > slack || found.along < 0 || found.along > squared)
      continue;
    vertex_on_segment *place = &APPENDED(a->pool, a->on_segment);
    for (; place > a->on_segment.items && place[-1].along > found.along; place--)
      *place = place[-1];
    *place = found;
  }
}

// The first segments are the rectangle's sides, anticlockwise.
static void add_edges(arrangement *a) {
  for (int n = 0; n < a->clipped.count; n++) {
    const outline_segment *s = &a->clipped.items[n];
    find_vertices_on(a, s);
    for (int k = 1; k < a->on_segment.count; k++) {
      const int e =
          edge_between(a, a->on_segment.items[k - 1].vertex, a->on_segment.items[k].vertex);
      half_edge *own = &a->edges.items[e], *twin = &a->edges.items[e ^ 1];
      if (n < SIDE_COUNT)
        own->border = n;
      if (s->kind == SEAM)
        continue;
      own->cover += s->kind == SOLID_SIDE;
      twin->cover = -own->cover;
      give_wall(own, s->body, s->kind == SOLID_SIDE);
      give_wall(twin, s->body, false);
    }
  }
}

// Whether `a` comes before `b`, going clockwise from just past `start`.
static bool comes_first(vector start, vector a, vector b) {
  const bool a_is_early = cross(start, a) < 0, b_is_early = cross(start, b) < 0;
  return a_is_early != b_is_early ? a_is_early : cross(a, b) < 0;
}

// At its end, a half-edge takes the sharpest turn to the left.
static void link_edges(arrangement *a) {
  for (int e = 0; e < a->edges.count; e++) {
    const int back = e ^ 1;
    int best = back;
    for (int out = a->first_out.items[a->edges.items[back].from]; out != UNSET;
         out = a->next_out.items[out])
      if (out != back &&
          (best == back || comes_first(direction_of_edge(a, back), direction_of_edge(a, out),
                                       direction_of_edge(a, best))))
        best = out;
    a->edges.items[e].next = best;
  }
}

void list_corners(arrangement *a, int first_edge) {
  a->corners.count = 0;
  int e = first_edge;
  do {
    APPENDED(a->pool, a->corners) = edge_start(a, e);
    e = a->edges.items[e].next;
  } while (e != first_edge);
}

int region_at(arrangement *a, vector p) {
  for (int n = 0; n < a->regions.count; n++) {
    list_corners(a, a->regions.items[n].first_edge);
    if (!a->regions.items[n].is_outside && encloses(a->corners.items, a->corners.count, p))
      return n;
  }
  return UNSET;
}

// Spreads from the outside, with covers that count from the first region within. Returns whether
// they agree across every edge, and the graph is planar by Euler's formula.
static bool find_regions(arrangement *a) {
  half_edge *edges = a->edges.items;
  int reached_edges = 0, reached_vertices = 0;
  a->stack.count = 0;
  APPENDED(a->pool, a->stack) = 1; // the twin of the first side
  while (a->stack.count > 0) {
    const int first = a->stack.items[--a->stack.count], beyond = edges[first ^ 1].region;
    if (edges[first].region != UNSET)
      continue;
    APPENDED(a->pool, a->regions) = (cell_region){
        first, beyond > 0 ? a->regions.items[beyond].covers + edges[first].cover : 0, first == 1};
    for (int e = first; edges[e].region == UNSET; e = edges[e].next, reached_edges++) {
      edges[e].region = a->regions.count - 1;
      reached_vertices += a->first_out.items[edges[e].from] == e;
      if (first != 1 || e == 1)
        APPENDED(a->pool, a->stack) = e ^ 1;
    }
  }
  for (int e = 0; e < a->edges.count; e++) {
    const int left = edges[e].region, right = edges[e ^ 1].region;
    if ((left == UNSET) != (right == UNSET) || (right == 0) != (edges[e].border != UNSET) ||
        (left > 0 && right > 0 &&
         a->regions.items[left].covers - a->regions.items[right].covers != edges[e].cover))
      return false;
  }
  return reached_vertices - reached_edges / 2 + a->regions.count == 2;
}

static bool count_from_anchor(arrangement *a) {
  const int home = region_at(a, a->frame.anchor);
  if (home == UNSET)
    return false;
  int change = a->frame.covers - a->regions.items[home].covers;
  for (int e = 0; e < a->edges.count; e += 2)
    if (a->edges.items[e].region == UNSET)
      change -= a->edges.items[e].cover *
                winding_of_side(a->frame.anchor, edge_start(a, e), edge_start(a, e ^ 1));
  for (int n = 0; n < a->regions.count; n++)
    a->regions.items[n].covers += change;
  return true;
}

static bool try_to_arrange(arrangement *a, const outline_segment *segments, int count) {
  const double x = a->frame.half_size.x, y = a->frame.half_size.y;
  const outline_segment sides[SIDE_COUNT] = {{{-x, y}, {-x, -y}, UNSET, SEAM},
                                             {{x, -y}, {x, y}, UNSET, SEAM},
                                             {{-x, -y}, {x, -y}, UNSET, SEAM},
                                             {{x, y}, {-x, y}, UNSET, SEAM}};
  a->clipped.count = a->vertices.count = a->edges.count = a->regions.count = 0;
  a->first_out.count = a->next_out.count = 0;
  for (int n = -SIDE_COUNT; n < count; n++) {
    outline_segment next = n < 0 ? sides[n + SIDE_COUNT] : segments[n];
    if (clip_to_frame(&a->frame, &next))
      APPENDED(a->pool, a->clipped) = next;
  }
  add_vertices(a);
  add_edges(a);
  link_edges(a);
  return find_regions(a) && count_from_anchor(a);
}

// Points that lie about a tolerance apart can tangle the graph, and then a wider one joins them.
bool arrange(arrangement *a, const outline_segment *segments, int count, cell_frame frame) {
  a->frame = frame;
  for (int attempt = 0; attempt < ATTEMPTS; attempt++, a->frame.tolerance *= 3.7)
    if (try_to_arrange(a, segments, count))
      return true;
  return false;
}
