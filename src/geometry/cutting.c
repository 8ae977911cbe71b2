#include "cutting.h"

// In radians. None is an angle that a user would type, so a mirrored body is cut alike.
static const double TIP_TURN = 1.9, WALL_BEND = 0.0713, SHARP_BEND = 0.513, SLIGHT_HOLLOW = 0.29;
static const double FAINT_BULGE = 1e-3; // of a cell

static bool is_gas(const arrangement *a, int which) {
  return which > 0 && a->regions.items[which].covers == 0;
}

static bool is_wall_edge(const arrangement *a, int e) { return a->edges.items[e].body != UNSET; }

// At the end of a half-edge. The gas goes round a body's tip by turning right.
static double turn_after(const arrangement *a, int e) {
  const int next = a->edges.items[e].next;
  return next == (e ^ 1) ? -M_PI
                         : angle_between(direction_of_edge(a, e), direction_of_edge(a, next));
}

// A region's half-edges, so that no wall is parted by the list's ends but at its sharpest hollow.
static void list_cycle(cell_cutter *c, int which) {
  const arrangement *a = &c->graph;
  const half_edge *edges = a->edges.items;
  int last = a->regions.items[which].first_edge;
  for (int e = edges[last].next, first = last; e != first && is_wall_edge(a, last);
       e = edges[e].next)
    last = !is_wall_edge(a, e) || turn_after(a, e) > turn_after(a, last) ? e : last;
  c->cycle.count = 0;
  int e = last;
  do
    APPENDED(a->pool, c->cycle) = e = edges[e].next;
  while (e != last);
}

// The middle of the sharpest turns between some walls: a tip itself, or the middle of a blunt end.
static vector apex_of(const arrangement *a, const int *walls, int count) {
  double sharpest = 0, weight = 0, moment = 0, length = 0;
  for (int n = 0; n + 1 < count; n++)
    sharpest = fmax(sharpest, -turn_after(a, walls[n]));
  for (int n = 0; n + 1 < count; n++) {
    const double excess = fmax(-turn_after(a, walls[n]) - sharpest / 2, 0);
    length += magnitude_of(direction_of_edge(a, walls[n]));
    weight += excess;
    moment += excess * length;
  }
  int n = 0;
  for (length = moment / weight;
       n + 1 < count && length > magnitude_of(direction_of_edge(a, walls[n])); n++)
    length -= magnitude_of(direction_of_edge(a, walls[n]));
  return moved(edge_start(a, walls[n]), length, unit(direction_of_edge(a, walls[n])));
}

// As far as the region goes.
static outline_segment seam_from(const cell_cutter *c, vector apex, vector onward) {
  const arrangement *a = &c->graph;
  double reach = 2 * magnitude_of(a->frame.half_size);
  for (int n = 0; n < c->cycle.count; n++) {
    const vector from = from_to(apex, edge_start(a, c->cycle.items[n])),
                 along = direction_of_edge(a, c->cycle.items[n]);
    const double slant = cross(onward, along), ahead = cross(from, along) / slant,
                 share = cross(from, onward) / slant;
    if (slant > 0 && ahead > 4 * a->frame.tolerance && share > -1e-9 && share < 1 + 1e-9)
      reach = fmin(reach, ahead);
  }
  return (outline_segment){apex, moved(apex, reach, onward), UNSET, SEAM};
}

static void add_seams(cell_cutter *c, int which, segment_list *near) {
  const arrangement *a = &c->graph;
  list_cycle(c, which);
  const int *cycle = c->cycle.items;
  for (int first = 0, last = 0; first < c->cycle.count; first = ++last) {
    double turn = 0;
    for (; last + 1 < c->cycle.count && is_wall_edge(a, cycle[last]) &&
           is_wall_edge(a, cycle[last + 1]) && turn_after(a, cycle[last]) < SLIGHT_HOLLOW;
         last++)
      turn += turn_after(a, cycle[last]);
    const vector onward =
        from_to(unit(direction_of_edge(a, cycle[last])), unit(direction_of_edge(a, cycle[first])));
    if (turn < -TIP_TURN && magnitude_of(onward) > 0)
      APPENDED(a->pool, *near) =
          seam_from(c, apex_of(a, cycle + first, last + 1 - first), unit(onward));
  }
}

static vector moment_of(vector from, vector to) {
  return scaled(turned_left(from_to(to, from)), halfway(from, to).y);
}

piece_border straight_border(border_kind kind, int beyond, vector from, vector to) {
  return (piece_border){kind, beyond, from, to, moment_of(from, to), halfway(from, to)};
}

// Half-edges that are nearly in line make one wall. Others are parted where they lie farthest from
// their chord (Douglas and Peucker 1973), and at each such place if several tie.
static void add_walls(cell_cutter *c, const int *edges, int count, vector centroid) {
  const arrangement *a = &c->graph;
  piece_border wall = {TO_WALL, a->edges.items[*edges].body, edge_start(a, *edges),
                       edge_start(a, edges[count - 1] ^ 1)};
  double bulge = 0, bend = 0;
  for (int n = 0; n < count; n++) {
    const vector corner = edge_start(a, edges[n]);
    wall.moment = moved(wall.moment, 1, moment_of(corner, edge_start(a, edges[n] ^ 1)));
    const vector foot = nearest_on_segment(centroid, corner, edge_start(a, edges[n] ^ 1));
    if (n == 0 || distance(centroid, foot) < distance(centroid, wall.foot))
      wall.foot = foot;
    if (n == 0)
      continue;
    bulge = fmax(bulge, distance_to_segment(corner, wall.from, wall.to));
    bend = fmax(bend, fabs(angle_between(from_to(wall.from, corner), from_to(corner, wall.to))));
  }
  const double cell = 2 * fmin(a->frame.half_size.x, a->frame.half_size.y);
  if (bend < (bulge < FAINT_BULGE * cell ? SHARP_BEND : WALL_BEND)) {
    APPENDED(a->pool, c->borders) = wall;
    return;
  }
  for (int first = 0, n = 1; n <= count; n++)
    if (n == count ||
        distance_to_segment(edge_start(a, edges[n]), wall.from, wall.to) >= (1 - 1e-7) * bulge) {
      add_walls(c, edges + first, n - first, centroid);
      first = n;
    }
}

static void add_borders(cell_cutter *c, int which, vector centroid) {
  const arrangement *a = &c->graph;
  const int *cycle = c->cycle.items;
  for (int n = 0, count = 1; n < c->cycle.count; n += count) {
    const half_edge *e = &a->edges.items[cycle[n]];
    const int beyond = a->edges.items[cycle[n] ^ 1].region;
    const vector from = edge_start(a, cycle[n]), to = edge_start(a, cycle[n] ^ 1);
    for (count = 1; e->body != UNSET && n + count < c->cycle.count &&
                    a->edges.items[cycle[n + count]].body == e->body;)
      count++;
    if (e->body != UNSET)
      add_walls(c, cycle + n, count, centroid);
    else if (e->border != UNSET)
      APPENDED(a->pool, c->borders) = straight_border(TO_CELL_SIDE, e->border, from, to);
    else if (beyond != which)
      APPENDED(a->pool, c->borders) =
          straight_border(TO_PIECE, c->piece_of_region.items[beyond], from, to);
  }
}

static void add_piece(cell_cutter *c, int which) {
  const arrangement *a = &c->graph;
  list_cycle(c, which);
  piece_shape piece = {{c->corners.count, c->cycle.count}, {c->borders.count}};
  for (int n = 0; n < c->cycle.count; n++)
    APPENDED(a->pool, c->corners) = edge_start(a, c->cycle.items[n]);
  piece.area =
      area_of_polygon(c->corners.items + piece.corners.first, c->cycle.count, &piece.centroid);
  add_borders(c, which, piece.centroid);
  piece.borders.count = c->borders.count - piece.borders.first;
  APPENDED(a->pool, c->pieces) = piece;
}

// An island in a solid is buried, or is a bubble that nothing can reach.
static speck find_speck(arrangement *a) {
  speck found = {UNSET, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  for (int e = 0; e < a->edges.count; e++) {
    const vector p = edge_start(a, e);
    if (a->edges.items[e].region != UNSET || !is_wall_edge(a, e) || !is_gas(a, region_at(a, p)))
      continue;
    found = (speck){a->edges.items[e].body,
                    {fmin(found.low.x, p.x), fmin(found.low.y, p.y)},
                    {fmax(found.high.x, p.x), fmax(found.high.y, p.y)}};
  }
  return found;
}

bool cut_cell(cell_cutter *c, segment_list *near, cell_frame frame, speck *lost) {
  arrangement *a = &c->graph;
  const int walls = near->count;
  if (!arrange(a, near->items, walls, frame))
    return false;
  *lost = find_speck(a);
  for (int n = 0; n < a->regions.count; n++)
    if (is_gas(a, n))
      add_seams(c, n, near);
  if (near->count > walls && !arrange(a, near->items, near->count, frame))
    return false;
  c->piece_of_region.count = 0;
  for (int n = 0, next = 0; n < a->regions.count; next += is_gas(a, n++))
    APPENDED(a->pool, c->piece_of_region) = next;
  for (int n = 0; n < a->regions.count; n++)
    if (is_gas(a, n))
      add_piece(c, n);
  return true;
}

void add_whole_cell(cell_cutter *c, vector half_size) {
  static const side sides[] = {BOTTOM, RIGHT, TOP, LEFT};
  const double x = half_size.x, y = half_size.y;
  const vector corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
  memory_pool *pool = c->graph.pool;
  APPENDED(pool, c->pieces) =
      (piece_shape){{c->corners.count, 4}, {c->borders.count, 4}, 4 * x * y};
  for (int n = 0; n < 4; n++) {
    APPENDED(pool, c->corners) = corners[n];
    APPENDED(pool, c->borders) =
        straight_border(TO_CELL_SIDE, (int)sides[n], corners[n], corners[(n + 1) % 4]);
  }
}
