// The walls as wholes: their order along an outline, and what they enclose.
#include "cut_cells.h"

// Of a cell. An outline that grazes a grid line leaves two walls' ends this far apart at most.
static const double WIDEST_BREAK = 1e-4;

// Anticlockwise round the body, which is against its border.
static vector course_of(const cut_grid *g, int wall) {
  const piece_border *b = &g->face_plans.items[wall].border;
  return from_to(b->to, b->from);
}

// The wall that starts where this one ends, and turns most toward the gas; or UNSET.
static int next_wall(const cut_grid *g, int wall) {
  const cut_piece *own = &g->pieces[g->faces.items[wall].piece];
  const double tie = 8 * g->lines.tolerance;
  double least_gap = WIDEST_BREAK * g->lines.least_size, least_turn = INFINITY;
  int best = UNSET;
  for (int near = 0; near < 9; near++) {
    const int step[] = {near % 3 - 1, near / 3 - 1};
    int i = own->i, j = own->j;
    const span pieces = step_to_cell(g, step, &i, &j) ? pieces_in_cell(g, i, j) : (span){0};
    EACH_IN(piece, pieces) {
      const vector end =
          from_to(offset_of_step(g, own, step), g->face_plans.items[wall].border.from);
      EACH_IN(n, g->plans[piece].faces) {
        const double gap = distance(end, g->face_plans.items[n].border.to);
        if (g->faces.items[n].kind != ON_WALL || n == wall || gap > least_gap + tie)
          continue;
        double turn = angle_between(course_of(g, wall), course_of(g, n));
        turn = fabs(turn) > M_PI - 1e-9 ? M_PI : turn; // round a plate's end
        if (gap < least_gap - tie || turn < least_turn) {
          best = n;
          least_gap = gap;
          least_turn = turn;
        }
      }
    }
  }
  return best;
}

static bool is_at_side(const cut_grid *g, vector p) {
  bool is_at = false;
  for (int n = 0; n < 4; n++)
    is_at |=
        !g->lines.axes[n / 2].is_periodic &&
        fabs(part_along(p, n / 2) - g->lines.axes[n / 2].range[n % 2]) < 4 * g->lines.tolerance;
  return is_at;
}

// Follows the walls from one on. If they close round something that is smaller than a cell every
// way, that is a speck.
static void look_for_speck(cut_grid *g, int first, bool *is_seen) {
  const cut_piece *home = &g->pieces[g->faces.items[first].piece];
  const vector size = size_of_cell(g, home->i, home->j),
               start = moved(centre_of_cell(g, home->i, home->j), 1,
                             g->face_plans.items[first].border.to);
  speck found = {g->faces.items[first].beyond, start, start};
  vector at = start;
  double twice_area = 0;
  bool stands_free = true;
  int wall = first;
  for (; wall != UNSET && !is_seen[wall]; wall = g->face_plans.items[wall].next) {
    is_seen[wall] = true;
    twice_area += cross(from_to(start, at), course_of(g, wall));
    at = moved(at, 1, course_of(g, wall));
    stands_free &= !is_at_side(g, at);
    found.low = (vector){fmin(found.low.x, at.x), fmin(found.low.y, at.y)};
    found.high = (vector){fmax(found.high.x, at.x), fmax(found.high.y, at.y)};
  }
  const vector extent = in_cells(from_to(found.low, found.high), size);
  const double span_in_cells = fmax(extent.x, extent.y);
  if (wall == first && stands_free && span_in_cells < 1 - 1e-6 && span_in_cells > WIDEST_BREAK &&
      twice_area > -g->lines.tolerance * distance(found.low, found.high))
    note_speck(g, found);
}

void chain_walls(cut_grid *g) {
  face_plan *plans = g->face_plans.items;
  for (int n = 0; n < g->faces.count; n++) {
    const int next = g->faces.items[n].kind == ON_WALL ? next_wall(g, n) : UNSET;
    if (next == UNSET || plans[next].previous != UNSET)
      continue;
    plans[n].next = next;
    plans[next].previous = n;
  }
  bool *is_seen = pool_allocate(g->pool, (size_t)g->faces.count);
  for (int n = 0; n < g->faces.count; n++)
    if (g->faces.items[n].kind == ON_WALL && !is_seen[n])
      look_for_speck(g, n, is_seen);
}

// Of the part of a unit cell where normal . place < depth.
static double area_behind(vector normal, double depth, vector *centroid) {
  static const vector square[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
  vector corners[8] = {{0}};
  int count = 0;
  for (int n = 0; n < 4; n++) {
    const vector from = square[n], to = square[(n + 1) % 4];
    const double a = dot(normal, from) - depth, b = dot(normal, to) - depth;
    if (a < 0)
      corners[count++] = from;
    if ((a < 0) != (b < 0))
      corners[count++] = moved(from, a / (a - b), from_to(from, to));
  }
  return area_of_polygon(corners, count, centroid);
}

// It faces away from the piece's centroid, unless the walls' own sum tells more.
straight_wall straight_wall_of(const cut_grid *g, int piece) {
  const cut_piece *p = &g->pieces[piece];
  const vector size = size_of_cell(g, p->i, p->j);
  vector normal = {0, 0};
  EACH_IN(n, g->plans[piece].shape.corners) {
    const span all = g->plans[piece].shape.corners;
    const vector from = in_cells(g->corners[n], size),
                 to = in_cells(g->corners[all.first + (n + 1 - all.first) % all.count], size);
    if (fmax(fabs(from.x + to.x), fabs(from.y + to.y)) < 1)
      normal = moved(normal, 1, turned_left(from_to(to, from)));
  }
  if (!p->is_cut || p->area < 1e-9 || magnitude_of(normal) < 0.5 * fmin(p->area, 1 - p->area))
    return (straight_wall){.volume = 1};
  normal = unit(normal);
  double depths[] = {-1, 1};
  vector centroid;
  for (int n = 0; n < 52; n++) {
    const double middle = 0.5 * (depths[0] + depths[1]);
    depths[area_behind(normal, middle, NULL) > p->area] = middle;
  }
  const double area = area_behind(normal, depths[1], &centroid),
               widening = p->per_radius > 0 ? size.y / centre_of_cell(g, p->i, p->j).y : 0;
  return (straight_wall){{normal.x, normal.y},
                         {depths[1] * normal.x, depths[1] * normal.y},
                         area * (1 + widening * centroid.y)};
}
