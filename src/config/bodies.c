// Defaults and checks for the bodies, and for the geometry that they lie in.
#include <math.h>
#include <stdlib.h>

#include "diagnostics.h"
#include "formula/given_state.h"
#include "math/power.h"
#include "reader.h"

enum { LEAST_CELLS = 4 };

static double or_else(double value, double otherwise) { return isnan(value) ? otherwise : value; }

static bool is_same_point(const double *a, const double *b) { return a[0] == b[0] && a[1] == b[1]; }

static point_list placed_outline(reader *r, const body_settings *b) {
  const point_list *given = b->line.count > 0 ? &b->line : &b->points;
  point_list outline = {pool_allocate(r->pool, (size_t)given->count * sizeof *outline.items), 0};
  const double scale = or_else(b->scale, 1);
  double cosine, sine;
  direction_of(or_else(b->angle, 0), &cosine, &sine);
  for (int n = 0; n < given->count; n++) {
    const double x = scale * given->items[n][0], y = scale * given->items[n][1];
    double *next = outline.items[outline.count];
    next[0] = or_else(b->at[0], 0) + (cosine * x - sine * y);
    next[1] = or_else(b->at[1], 0) + (sine * x + cosine * y);
    outline.count += outline.count == 0 || !is_same_point(next, outline.items[outline.count - 1]);
  }
  outline.count -= b->line.count == 0 && outline.count > 1 &&
                   is_same_point(outline.items[0], outline.items[outline.count - 1]);
  return outline;
}

typedef struct {
  const double *from, *to;
} edge;

static double left_end(const edge *e) { return fmin(e->from[0], e->to[0]); }

static int by_left_end(const void *a, const void *b) {
  return (left_end(a) > left_end(b)) - (left_end(a) < left_end(b));
}

// How far the point lies to the left of the edge's line.
static double distance_from(edge e, const double *point) {
  const double x = e.to[0] - e.from[0], y = e.to[1] - e.from[1];
  return (x * (point[1] - e.from[1]) - y * (point[0] - e.from[0])) / hypotenuse(x, y);
}

static bool straddles(edge e, edge other, double slack) {
  const double a = distance_from(e, other.from), b = distance_from(e, other.to);
  return fmin(a, b) < -slack && fmax(a, b) > slack;
}

// Edges that only touch do not cross.
static void check_outline(reader *r, const body_settings *b) {
  const point_list *outline = &b->outline;
  edge *edges = pool_allocate(r->pool, (size_t)outline->count * sizeof *edges);
  double size = 0, breadth = 0;
  for (int n = 0; n < outline->count; n++) {
    edges[n] = (edge){outline->items[n], outline->items[(n + 1) % outline->count]};
    size = fmax(size, hypotenuse(edges[n].from[0] - outline->items[0][0],
                                 edges[n].from[1] - outline->items[0][1]));
    breadth = fmax(breadth, fabs(distance_from(edges[0], edges[n].from)));
  }
  if (!(breadth > 0 && size < 1e100)) {
    COMPLAIN_AT(r, b->key, "%s: its points enclose no area; a plate of no thickness is a line",
                b->key);
    return;
  }
  qsort(edges, (size_t)outline->count, sizeof *edges, by_left_end);
  for (const edge *e = edges, *end = edges + outline->count; e < end; e++)
    for (const edge *other = e + 1; other < end && left_end(other) <= fmax(e->from[0], e->to[0]);
         other++)
      if (straddles(*e, *other, 1e-12 * size) && straddles(*other, *e, 1e-12 * size)) {
        COMPLAIN_AT(
            r, b->key,
            "%s: its outline crosses itself, between (%.6g, %.6g) and (%.6g, %.6g); list the "
            "points in order round it",
            b->key, e->from[0], e->from[1], e->to[0], e->to[1]);
        return;
      }
}

// It may cross itself.
static void check_line(reader *r, const body_settings *b) {
  double size = 0;
  for (int n = 0; n < b->outline.count; n++)
    size += fabs(b->outline.items[n][0]) + fabs(b->outline.items[n][1]);
  if (b->outline.count < 2 || !(size < 1e100))
    COMPLAIN_AT(r, b->key, "%s: its line has no length", b->key);
}

// The points take the file's place, so that a snapshot's config needs no other file.
static void read_file(reader *r, body_settings *b) {
  const origin *at = origin_of_member(r, b->key, "file");
  b->points = read_outline_file(
      r, at, beside(r->pool, at->line > 0 ? at->file : "", with_home(r->diagnostics, at, b->file)));
  b->file = NULL;
}

static void resolve_shape(reader *r, body_settings *b) {
  const origin *at = origin_at(r, b->key);
  if ((b->where.text != NULL) + (b->points.count > 0) + (b->file != NULL) + (b->line.count > 0) !=
      1)
    complain(r->diagnostics, at, "%s must give exactly one of where, points, file and line",
             b->key);
  else if (b->where.text && !(isnan(b->scale) && isnan(b->angle) && isnan(b->at[0])))
    complain(r->diagnostics, at, "%s: scale, angle and at move points, not a formula", b->key);
  else if (uses_operand(r->problem, b->where.code, OPERAND_RANDOM))
    complain(r->diagnostics, at, "%s: random() gives a shape no outline", b->key);
  else if (uses_operand(r->problem, b->where.code, OPERAND_NOISE))
    complain(r->diagnostics, at,
             "%s: a shape cannot use noise(); let an ensemble draw its constants", b->key);
  else if (b->file)
    read_file(r, b);
  if (b->points.count + b->line.count == 0)
    return;
  b->outline = placed_outline(r, b);
  if (b->line.count > 0)
    check_line(r, b);
  else
    check_outline(r, b);
}

bool resolve_shapes(reader *r) {
  problem *p = r->problem;
  const int complaints = r->diagnostics->count;
  if (p->bodies.count > MAX_BODIES)
    return COMPLAIN_AT(r, "bodies", "there are %d bodies, past the limit of %d", p->bodies.count,
                       MAX_BODIES);
  p->program.code = r->code;
  for (int n = 0; n < p->bodies.count; n++)
    resolve_shape(r, &p->bodies.items[n]);
  return r->diagnostics->count == complaints;
}

void resolve_bodies(reader *r) {
  const problem *p = r->problem;
  if (p->bodies.count > 0 && (p->mesh.nx < LEAST_CELLS || p->mesh.ny < LEAST_CELLS))
    COMPLAIN_AT(r, "bodies", "bodies need a grid of at least %d cells each way", LEAST_CELLS);
  for (int n = 0; n < p->bodies.count; n++) {
    const body_settings *b = &p->bodies.items[n];
    if (!is_viscous(p) && (b->wall == WALL_NO_SLIP || !isnan(b->temperature)))
      COMPLAIN_AT(r, b->key, "%s: %s needs a viscosity above 0", b->key,
                  b->wall == WALL_NO_SLIP ? "no_slip" : "a wall's temperature");
  }
}

void resolve_axis(reader *r) {
  problem *p = r->problem;
  region_list *bottom = &p->boundary[BOTTOM];
  if (p->grid.geometry != AXISYMMETRIC)
    return;
  const origin *at = origin_at(r, "grid.geometry");
  if (p->grid.y[0] == 0 && (bottom->kind == SIDE_OUTFLOW || !origin_at(r, "boundary.bottom")))
    *bottom = (region_list){SIDE_WALL}; // without any segment that a stream gave it
  if (p->grid.y[0] < 0)
    complain(r->diagnostics, at, "in axisymmetry y is the radius, so grid.y cannot start below 0");
  else if (bottom->kind == SIDE_PERIODIC && p->mesh.ny > 1)
    complain(r->diagnostics, at, "in axisymmetry y is the radius, so its sides cannot be periodic");
  else if (p->grid.y[0] == 0 && bottom->kind > SIDE_WALL && p->mesh.ny > 1)
    COMPLAIN_AT(r, "boundary.bottom",
                "boundary.bottom lies on the axis, so it can only be \"wall\", or left out");
}
