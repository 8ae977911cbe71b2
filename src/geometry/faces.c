// The faces of the pieces. Two that meet at a cell's side share what both leave open there, and the
// rest of an opening is a wall.
#include <string.h>

#include "cut_cells.h"

// Of a cell's extent across a face. With less, diffusion would be too stiff for the time step.
static const double THICKNESS_BETWEEN = 0.5, THICKNESS_AT_WALL = 1;

static bool is_axisymmetric(const cut_grid *g) { return g->problem->grid.geometry == AXISYMMETRIC; }

static void set_pair(double to[2], vector from) {
  to[0] = from.x;
  to[1] = from.y;
}

// Its area times its outward normal.
static vector area_of_border(const cut_grid *g, const cut_piece *p, const piece_border *b) {
  const double per_unit = 1 / g->lines.least_size;
  const vector planar = turned_left(from_to(b->to, b->from));
  return is_axisymmetric(g) ? scaled(moved(b->moment, centre_of_cell(g, p->i, p->j).y, planar),
                                     per_unit * per_unit)
                            : scaled(planar, per_unit);
}

static vector arm_to(const cut_grid *g, int piece, const piece_border *b) {
  return scaled(from_to(g->plans[piece].shape.centroid, halfway(b->from, b->to)),
                1 / g->lines.least_size);
}

// A difference along an arm tells of the normal's direction as one over this length would. A wall
// in the corner of a long cell lies mostly to one side of the centroid.
static double slant_depth(const double arm[2], vector normal) {
  const vector along = {arm[0], arm[1]};
  return dot(along, along) / fmax(dot(along, normal), 1e-3 * magnitude_of(along));
}

static void add_face(cut_grid *g, int piece, face_kind kind, int beyond, piece_border border,
                     const int step[2]) {
  const cut_piece *p = &g->pieces[piece];
  const vector size = size_of_cell(g, p->i, p->j), area = area_of_border(g, p, &border),
               planar = unit(turned_left(from_to(border.to, border.from))),
               middle = in_cells(halfway(border.from, border.to), size);
  cut_face face = {kind, piece, beyond, .area = magnitude_of(area)};
  // On the axis, rounding is all that is left of an area.
  const vector normal =
      kind == ON_WALL && dot(area, planar) > 0.9 * face.area ? unit(area) : planar;
  set_pair(face.normal, normal);
  set_pair(face.arms[0], arm_to(g, piece, &border));
  face.thickness = (kind == ON_WALL ? THICKNESS_AT_WALL : THICKNESS_BETWEEN) *
                   magnitude_of((vector){normal.x * size.x, normal.y * size.y}) /
                   g->lines.least_size;
  face.centre = kind == AT_SIDE ? part_along(middle, beyond < BOTTOM) : 0;
  if (kind != BETWEEN_PIECES)
    set_pair(face.arms[1],
             scaled(from_to(g->plans[piece].shape.centroid, border.foot), 1 / g->lines.least_size));
  if (kind != BETWEEN_PIECES)
    face.thickness = fmax(face.thickness, slant_depth(face.arms[1], normal));
  if (kind == ON_WALL) {
    const body_settings *body = &g->problem->bodies.items[beyond];
    face.condition = (wall_condition){
        body->wall == WALL_SLIP,
        isnan(body->temperature) ? 0 : body->temperature * g->problem->mixture.gas_constant[0]};
  }
  APPENDED(g->pool, g->faces) = face;
  APPENDED(g->pool, g->face_plans) = (face_plan){border, {step[0], step[1]}, UNSET, UNSET, UNSET};
}

// An opening in a cell's side, as a range along that side.
typedef struct {
  double low, high;
} opening;

static opening opening_of(const piece_border *b) {
  const int axis = b->beyond < BOTTOM;
  const double from = part_along(b->from, axis), to = part_along(b->to, axis);
  return (opening){fmin(from, to), fmax(from, to)};
}

static piece_border part_of(const piece_border *b, opening part) {
  const int axis = b->beyond < BOTTOM;
  const bool rises = b->beyond == BOTTOM || b->beyond == RIGHT;
  const double across = part_along(b->from, !axis);
  return straight_border(b->kind, b->beyond, on_axes(axis, rises ? part.low : part.high, across),
                         on_axes(axis, rises ? part.high : part.low, across));
}

// The lowest of those in a side of a cell that reaches above `bound`. Returns its piece, or UNSET.
static int next_opening(const cut_grid *g, const piece_border *borders, span pieces, int which,
                        double bound, opening *found) {
  int owner = UNSET;
  EACH_IN(piece, pieces) {
    EACH_IN(n, g->plans[piece].shape.borders) {
      if (borders[n].kind != TO_CELL_SIDE || borders[n].beyond != which)
        continue;
      const opening next = opening_of(&borders[n]);
      if (next.high > bound && (owner == UNSET || next.low < found->low)) {
        owner = piece;
        *found = next;
      }
    }
  }
  return owner;
}

static void join_across_side(cut_grid *g, const piece_border *borders, int piece,
                             const piece_border *b, const int step[2], int i, int j) {
  const opening whole = opening_of(b);
  const span others = pieces_in_cell(g, i, j);
  for (double done = whole.low; done < whole.high;) {
    opening next = {whole.high, whole.high};
    const int other = next_opening(g, borders, others, b->beyond ^ 1, done, &next);
    const opening closed = {done, fmin(next.low, whole.high)},
                  shared = {fmax(done, next.low), fmin(next.high, whole.high)};
    if (closed.high - closed.low > g->lines.tolerance) {
      const piece_border wall = part_of(b, closed);
      const vector behind = from_to(
          offset_of_step(g, &g->pieces[piece], step),
          moved(halfway(wall.from, wall.to), 8 * g->lines.tolerance, (vector){step[0], step[1]}));
      const int body = body_at(&g->outlines.segments, moved(centre_of_cell(g, i, j), 1, behind));
      add_face(g, piece, ON_WALL, body, wall, (int[2]){0});
    }
    if (shared.high - shared.low > g->lines.tolerance)
      add_face(g, piece, BETWEEN_PIECES, other, part_of(b, shared), step);
    done = next.high;
  }
}

static void add_rim_face(cut_grid *g, int piece, const piece_border *b) {
  cut_piece *p = &g->pieces[piece];
  const int axis = b->beyond / 2;
  const double area = part_along(area_of_border(g, p, b), axis);
  p->is_on_rim = g->plans[piece].is_on_rim[b->beyond] = true;
  p->rim_area[axis] += area;
  p->rim_moment[axis] += area * part_along(arm_to(g, piece, b), axis);
}

static void add_faces_of(cut_grid *g, const piece_border *borders, int piece) {
  const cut_piece *p = &g->pieces[piece];
  const int first = g->faces.count;
  EACH_IN(n, g->plans[piece].shape.borders) {
    const piece_border *b = &borders[n];
    int step[2] = {0, 0}, i = p->i, j = p->j;
    if (b->kind != TO_CELL_SIDE) {
      add_face(g, piece, b->kind == TO_WALL ? ON_WALL : BETWEEN_PIECES,
               b->beyond + (b->kind == TO_WALL ? 0 : piece - p->rank), *b, step);
      continue;
    }
    step[b->beyond / 2] = b->beyond % 2 ? 1 : -1;
    if (!step_to_cell(g, step, &i, &j))
      add_face(g, piece, AT_SIDE, b->beyond, *b, step);
    else if (kind_of_cell(g, i, j) == PLAIN_KIND)
      add_rim_face(g, piece, b);
    else
      join_across_side(g, borders, piece, b, step, i, j);
  }
  g->plans[piece].faces = (span){first, g->faces.count - first};
}

static void find_twin(cut_grid *g, int own) {
  cut_face *face = &g->faces.items[own];
  face_plan *plan = &g->face_plans.items[own];
  const vector middle = from_to(offset_of_step(g, &g->pieces[face->piece], plan->step),
                                halfway(plan->border.from, plan->border.to));
  double least = INFINITY;
  EACH_IN(n, g->plans[face->beyond].faces) {
    const piece_border *other = &g->face_plans.items[n].border;
    const double gap = distance(middle, halfway(other->from, other->to));
    if (g->faces.items[n].kind == BETWEEN_PIECES && g->faces.items[n].beyond == face->piece &&
        gap < least) {
      least = gap;
      plan->twin = n;
    }
  }
  memcpy(face->arms[1], g->faces.items[plan->twin].arms[0], sizeof face->arms[1]);
}

static void note_openings(cut_grid *g, int piece) {
  cut_piece *p = &g->pieces[piece];
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    double widest = -1;
    p->opening[s] = NAN;
    EACH_IN(sibling, ((span){piece - p->rank, p->count})) {
      EACH_IN(n, g->plans[sibling].faces) {
        const cut_face *face = &g->faces.items[n];
        if (face->kind == AT_SIDE && face->beyond == (int)s && face->area > widest) {
          widest = face->area;
          p->opening[s] = face->centre;
        }
      }
    }
  }
}

static void measure_piece(cut_grid *g, int piece) {
  cut_piece *p = &g->pieces[piece];
  piece_shape *shape = &g->plans[piece].shape;
  const vector size = size_of_cell(g, p->i, p->j);
  const double unit_length = g->lines.least_size, centre_radius = centre_of_cell(g, p->i, p->j).y;
  EACH_IN(n, shape->corners) {
    p->is_cut |= fabs(g->corners[n].x) < size.x / 2 && fabs(g->corners[n].y) < size.y / 2;
  }
  p->is_cut |= p->count > 1 || shape->area < size.x * (size.y - g->lines.tolerance / 4);
  if (!p->is_cut) {
    shape->area = size.x * size.y;
    shape->centroid = (vector){0, 0};
  }
  const double radius = centre_radius + shape->centroid.y;
  p->area = shape->area / (size.x * size.y);
  p->volume = p->area * (is_axisymmetric(g) ? radius / centre_radius : 1);
  // A sliver along the axis would make the hoop's stress too stiff for the step.
  p->per_radius = is_axisymmetric(g) ? unit_length / fmax(radius, size.y / 2) : 0;
  p->size = p->area * (size.x / unit_length) * (size.y / unit_length) *
            (is_axisymmetric(g) ? radius / unit_length : 1);
  set_pair(p->centroid, in_cells(shape->centroid, size));
  EACH_IN(n, shape->corners) {
    const vector arm = scaled(from_to(shape->centroid, g->corners[n]), 1 / unit_length);
    set_pair(p->reach, (vector){fmax(p->reach[0], fabs(arm.x)), fmax(p->reach[1], fabs(arm.y))});
  }
}

void join_pieces(cut_grid *g, const piece_border *borders) {
  for (int n = 0; n < g->count; n++) {
    measure_piece(g, n);
    add_faces_of(g, borders, n);
  }
  for (int n = 0; n < g->faces.count; n++)
    if (g->faces.items[n].kind == BETWEEN_PIECES)
      find_twin(g, n);
  for (int n = 0; n < g->count; n++) {
    cut_piece *p = &g->pieces[n];
    note_openings(g, n);
    p->is_open = !p->is_cut;
    EACH_IN(k, g->plans[n].faces) { p->is_open &= g->faces.items[k].kind != ON_WALL; }
    p->wall = straight_wall_of(g, n);
  }
}
