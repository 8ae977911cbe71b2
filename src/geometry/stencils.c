// The neighbours of each piece, and the weights of its least-squares gradients.
//
// Slopes are those of a plane through the neighbours' centroids. What diffuses needs a gradient of
// second order, or a long cell would pass the error along its length to its short side. That is a
// quadratic's, fitted to the neighbours and to what their walls impose: a value, or no flux.
#include <string.h>

#include "cut_cells.h"

static const double FLATNESS = 0.0203, LEAST_REACH = 0.1013;
static const double STIFFENING = 0.005; // holds back a curvature that the points hardly fix

static void add_neighbour(cut_grid *g, int own, int piece, const int step[2]) {
  cut_piece *p = &g->pieces[own];
  EACH_IN(n, p->neighbours) {
    const cut_neighbour *known = &g->neighbours.items[n];
    if (known->piece == piece && known->step[0] == step[0] && known->step[1] == step[1])
      return;
  }
  const vector centroid = piece == UNSET ? (vector){0, 0} : g->plans[piece].shape.centroid,
               offset = scaled(moved(offset_of_step(g, p, step), 1,
                                     from_to(g->plans[own].shape.centroid, centroid)),
                               1 / g->lines.least_size);
  APPENDED(g->pool, g->neighbours) =
      (cut_neighbour){.offset = {offset.x, offset.y}, .piece = piece, .step = {step[0], step[1]}};
  p->neighbours.count++;
  p->is_near_cut |= piece != UNSET && g->pieces[piece].is_cut;
}

// Near the rim, cells are whole.
static void add_whole_neighbour(cut_grid *g, int own, const int step[2]) {
  int i = g->pieces[own].i, j = g->pieces[own].j;
  if (!step_to_cell(g, step, &i, &j) || kind_of_cell(g, i, j) == SOLID_KIND)
    return;
  const span pieces = pieces_in_cell(g, i, j);
  add_neighbour(g, own, pieces.count > 0 ? pieces.first : UNSET, step);
}

// Those that lie a turn beyond the neighbour at this step.
static void add_diagonals(cut_grid *g, int own, int via, const int step[2]) {
  const int turn = step[0] != 0;
  for (int sense = -1; sense <= 1; sense += 2) {
    const int diagonal[] = {turn ? step[0] : sense, turn ? sense : step[1]};
    if (via == UNSET || g->plans[via].is_on_rim[2 * turn + (sense > 0)]) {
      add_whole_neighbour(g, own, diagonal);
      continue;
    }
    EACH_IN(n, g->plans[via].faces) {
      if (g->faces.items[n].kind == BETWEEN_PIECES && g->face_plans.items[n].step[turn] == sense)
        add_neighbour(g, own, g->faces.items[n].beyond, diagonal);
    }
  }
}

void find_neighbours(cut_grid *g) {
  for (int own = 0; own < g->count; own++) {
    cut_piece *p = &g->pieces[own];
    p->neighbours = (span){g->neighbours.count, 0};
    p->is_near_cut = p->is_cut;
    EACH_IN(n, g->plans[own].faces) {
      const int *step = g->face_plans.items[n].step;
      if (g->faces.items[n].kind != BETWEEN_PIECES)
        continue;
      add_neighbour(g, own, g->faces.items[n].beyond, step);
      if (step[0] || step[1])
        add_diagonals(g, own, g->faces.items[n].beyond, step);
    }
    for (side s = LEFT; s < SIDE_COUNT; s++) {
      const int sense = s % 2 ? 1 : -1, step[] = {s < BOTTOM ? sense : 0, s < BOTTOM ? 0 : sense};
      if (!g->plans[own].is_on_rim[s])
        continue;
      add_neighbour(g, own, UNSET, step);
      add_diagonals(g, own, UNSET, step);
    }
  }
}

// A cell's size, in the mesh's unit of length. Fits are made in cells.
static vector scale_of(const cut_grid *g, const cut_piece *p) {
  return scaled(size_of_cell(g, p->i, p->j), 1 / g->lines.least_size);
}

// One across a seam lies on the other side of a tip.
static bool is_fitted(const cut_neighbour *n) { return n->step[0] || n->step[1]; }

// The nearer a point, the more it counts.
static double closeness(vector d) { return 1 / (dot(d, d) + 0.25); }

static vector fitted_offset(const cut_grid *g, const cut_piece *p, int n) {
  return scaled(in_cells(pair(g->neighbours.items[n].offset), scale_of(g, p)),
                is_fitted(&g->neighbours.items[n]));
}

// With `inverse` for that of the spread of the neighbours' offsets, in cells.
static void set_weights(cut_grid *g, int own, dyad inverse) {
  const cut_piece *p = &g->pieces[own];
  EACH_IN(n, p->neighbours) {
    cut_neighbour *other = &g->neighbours.items[n];
    const vector d = fitted_offset(g, p, n), pull = scaled(d, closeness(d) * closeness(d)),
                 weight = in_cells((vector){inverse.xx * pull.x + inverse.xy * pull.y,
                                            inverse.xy * pull.x + inverse.yy * pull.y},
                                   scale_of(g, p));
    other->weight[0] = weight.x;
    other->weight[1] = weight.y;
  }
}

// Returns whether the neighbours fix a plane. If they lie nearly in a line, they give a slope along
// it alone, or none.
static bool fit_plane(cut_grid *g, int own) {
  const cut_piece *p = &g->pieces[own];
  dyad s = {0, 0, 0};
  double reach = 0;
  EACH_IN(n, p->neighbours) {
    const vector d = fitted_offset(g, p, n), pull = scaled(d, closeness(d) * closeness(d));
    add_products(&s, pull, d);
    reach += dot(d, d);
  }
  if (reach < LEAST_REACH)
    return false;
  const double determinant = s.xx * s.yy - s.xy * s.xy, trace = s.xx + s.yy,
               gap = hypotenuse(s.xx - s.yy, 2 * s.xy), least = (trace - gap) / 2,
               along = 1 / (gap * (trace - least));
  const bool is_plane = determinant > FLATNESS * trace * trace;
  if (is_plane)
    set_weights(g, own, (dyad){s.yy / determinant, -s.xy / determinant, s.xx / determinant});
  else if (gap > 1e-6 * trace)
    set_weights(g, own, (dyad){along * (s.xx - least), along * s.xy, along * (s.yy - least)});
  return is_plane;
}

enum { TERMS_OF_QUADRATIC = 6 }; // x, y, xx / 2, xy, yy / 2, 1

// One equation of the fit, for a neighbour or else for a wall.
typedef struct {
  double terms[TERMS_OF_QUADRATIC], weight;
  cut_neighbour *neighbour;
  const cut_face *fixed_wall; // NULL for one that lets nothing through
} equation;

typedef LIST_OF(equation) equation_list;

static equation value_at_offset(vector d) {
  return (equation){{d.x, d.y, d.x * d.x / 2, d.x * d.y, d.y * d.y / 2, 1}, closeness(d)};
}

// Returns false if the piece has a wall or a side that imposes nothing known.
static bool add_walls_of(cut_grid *g, int piece, vector offset, vector scale, int fit,
                         equation_list *list) {
  bool is_known = true;
  EACH_IN(n, g->plans[piece].faces) {
    const cut_face *wall = &g->faces.items[n];
    const piece_border *border = &g->face_plans.items[n].border;
    const bool is_imposed = wall->kind == ON_WALL
                                ? !(fit == OF_VELOCITY && wall->condition.slips)
                                : wall->kind == AT_SIDE && fit == OF_TEMPERATURE &&
                                      g->problem->boundary[wall->beyond].kind == SIDE_WALL;
    is_known &= is_imposed || wall->kind == BETWEEN_PIECES;
    if (!is_imposed)
      continue;
    const vector d = in_cells(moved(offset, 1, pair(wall->arms[1])), scale),
                 across = unit(in_cells(pair(wall->normal), scale));
    equation next = value_at_offset(d);
    next.fixed_wall = wall;
    if (fit == OF_TEMPERATURE && wall->condition.temperature == 0)
      next = (equation){
          {across.x, across.y, across.x * d.x, across.x * d.y + across.y * d.x, across.y * d.y},
          next.weight / 4};
    next.weight *=
        magnitude_of(in_cells(from_to(border->from, border->to), scale)) / g->lines.least_size;
    APPENDED(g->pool, *list) = next;
  }
  return is_known;
}

// The first two rows of the inverse of the normal equations, by Gauss and Jordan.
static void invert_normal_equations(const equation_list *list, double rows[2][TERMS_OF_QUADRATIC]) {
  enum { N = TERMS_OF_QUADRATIC };
  double m[N][N + 2] = {{0}};
  for (int a = 0; a < N; a++) {
    for (int b = 0; b < N; b++)
      for (const equation *e = list->items; e < list->items + list->count; e++)
        m[a][b] += e->weight * e->terms[a] * e->terms[b];
    *(a < 2 ? &m[a][N + a] : &m[a][a]) += a < 2        ? 1
                                          : a == N - 1 ? 0
                                                       : (a == 3 ? 2 : 1) * STIFFENING;
  }
  for (int pivot = 0; pivot < N; pivot++)
    for (int a = 0; a < N; a++) {
      const double share = a == pivot ? 0 : m[a][pivot] / m[pivot][pivot];
      for (int b = 0; b < N + 2; b++)
        m[a][b] -= share * m[pivot][b];
    }
  for (int n = 0; n < 2 * N; n++)
    rows[n / N][n % N] = m[n % N][N + n / N] / m[n % N][n % N];
}

// A speck of gas in a cell's corner has hardly any faces, so its pool sets its value, along a
// plane. From 0 to 1, this is how much it counts.
static double trust_in(const cut_grid *g, int piece) {
  const cut_piece *p = &g->pieces[piece];
  const vector scale = scale_of(g, p);
  const double extent = fmin(fmax(p->reach[0] / scale.x, p->reach[1] / scale.y) / 0.3, 1);
  return fmax(extent * extent * extent * extent, 1e-6);
}

// Leaves the plane's weights where nothing fixes the curvature.
static void fit_quadratic(cut_grid *g, int own, int fit, equation_list *list) {
  cut_piece *p = &g->pieces[own];
  const vector scale = scale_of(g, p);
  list->count = 0;
  if (!add_walls_of(g, own, (vector){0, 0}, scale, fit, list))
    return;
  equation centre = value_at_offset((vector){0, 0});
  centre.weight *= trust_in(g, own);
  APPENDED(g->pool, *list) = centre;
  EACH_IN(n, p->neighbours) {
    cut_neighbour *other = &g->neighbours.items[n];
    if (!is_fitted(other))
      continue;
    equation next = value_at_offset(in_cells(pair(other->offset), scale));
    next.neighbour = other;
    next.weight *= other->piece == UNSET ? 1 : trust_in(g, other->piece);
    APPENDED(g->pool, *list) = next;
    if (other->piece != UNSET)
      add_walls_of(g, other->piece, pair(other->offset), scale, fit, list);
  }
  double rows[2][TERMS_OF_QUADRATIC];
  invert_normal_equations(list, rows);
  for (int n = 0; n < 2 * list->count; n++) {
    const equation *e = &list->items[n / 2];
    const int axis = n % 2;
    double weight = 0;
    for (int term = 0; term < TERMS_OF_QUADRATIC; term++)
      weight += e->weight * e->terms[term] * rows[axis][term] / part_along(scale, axis);
    if (e->neighbour)
      e->neighbour->diffusing_weight[fit][axis] = weight;
    if (e->fixed_wall)
      p->wall_weight[fit][axis] += weight;
    if (e->fixed_wall && fit == OF_TEMPERATURE)
      p->wall_sum[axis] += weight * e->fixed_wall->condition.temperature;
  }
}

// A slope would move more through the long walls of a tight place than its gas could bear, and in
// an acute corner it lets noise grow. Gas in a slot has a profile of its own, and a narrow piece
// cannot bear the friction of a fitted one.
static void weigh_for(cut_grid *g, int own, equation_list *equations) {
  cut_piece *p = &g->pieces[own];
  const bool is_plane = fit_plane(g, own);
  if (p->slot.per_width > 0 || p->is_narrow)
    return;
  p->has_slopes = !g->plans[own].is_hemmed_in;
  EACH_IN(n, p->neighbours) {
    cut_neighbour *other = &g->neighbours.items[n];
    for (int fit = 0; fit < DIFFUSING_FITS; fit++)
      memcpy(other->diffusing_weight[fit], other->weight, sizeof other->weight);
  }
  for (int fit = 0; fit < DIFFUSING_FITS && is_plane && is_viscous(g->problem); fit++)
    fit_quadratic(g, own, fit, equations);
}

void weigh_neighbours(cut_grid *g) {
  equation_list equations = {0};
  for (cut_face *f = g->faces.items; f < g->faces.items + g->faces.count; f++)
    f->thickness /= f->kind == ON_WALL ? sqrt(trust_in(g, f->piece)) : 1;
  for (int n = 0; n < g->count; n++)
    weigh_for(g, n, &equations);
}
