#include "geometry.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"
#include "problem/axes.h"
#include "scheme/runge_kutta.h"

static grid_axis axis_of(const problem *p, const mesh *m, int axis, memory_pool *pool) {
  const int count = count_along(m, axis), *margins = m->margins + (axis ? BOTTOM : LEFT);
  const double *range = axis ? p->grid.y : p->grid.x;
  double *centres = pool_allocate(pool, 2 * (size_t)count * sizeof *centres),
         *sizes = centres + count;
  grid_axis a = {count,
                 centres,
                 sizes,
                 {range[0], range[1]},
                 p->boundary[axis ? BOTTOM : LEFT].kind == SIDE_PERIODIC};
  for (int n = 0; n < count; n++) {
    centres[n] = centre_along(m, axis) + offset_along(m, axis, n, 0);
    sizes[n] = size_along(m, axis, n);
  }
  for (int end = 0; end < 2; end++)
    for (int k = margins[end] - 1; k >= 0; k--) {
      const int n = end ? count - 1 - k : k;
      const double outward = end ? sizes[n] : -sizes[n];
      centres[n] = a.range[end] + outward / 2;
      a.range[end] += outward;
    }
  return a;
}

// With the margins along those axes whose bits are set.
static grid_lines lines_of(const problem *p, unsigned axes, memory_pool *pool) {
  const mesh m = mesh_with_margins(p->mesh, axes);
  grid_lines lines = {.least_size = fmin(m.dx, m.dy)};
  for (int axis = 0; axis < 2; axis++) {
    const double *range = axis ? p->grid.y : p->grid.x;
    lines.axes[axis] = axis_of(p, &m, axis, pool);
    lines.rounding = fmax(lines.rounding, 8 * DBL_EPSILON * fmax(fabs(range[0]), fabs(range[1])));
  }
  lines.tolerance = 1e-10 * lines.least_size + 256 * lines.rounding;
  return lines;
}

double distance_to_piece(const cut_grid *g, int piece, vector place) {
  const span all = g->plans[piece].shape.corners;
  const vector *corners = g->corners + all.first;
  double least = encloses(corners, all.count, place) ? 0 : INFINITY;
  for (int n = 0; n < all.count; n++)
    least = fmin(least, distance_to_segment(place, corners[n], corners[(n + 1) % all.count]));
  return least;
}

// Whether its outline touches the domain, or goes round it.
static bool reaches_domain(const cut_grid *g, int body) {
  const grid_axis *axes = g->lines.axes;
  const vector low = {axes[0].range[0], axes[1].range[0]},
               high = {axes[0].range[1], axes[1].range[1]};
  const cell_frame domain = {scaled(from_to(low, high), 0.5), .tolerance = g->lines.tolerance};
  const vector centre = halfway(low, high);
  int winding = 0;
  for (int n = 0; n < g->outlines.segments.count; n++) {
    const outline_segment *s = &g->outlines.segments.items[n];
    if (s->body != body)
      continue;
    if (clip_to_frame(&domain,
                      &(outline_segment){from_to(centre, s->from), from_to(centre, s->to)}))
      return true;
    winding += s->kind == SOLID_SIDE ? winding_of_side(centre, s->from, s->to) : 0;
  }
  return winding != 0;
}

static bool refuse_speck(const cut_grid *g, const problem *p, report *r) {
  const speck *s = &g->least_speck;
  const vector middle = halfway(s->low, s->high), size = from_to(s->low, s->high);
  const double finer = ceil(2 / fmax(size.x / p->mesh.dx, size.y / p->mesh.dy));
  refuse(r,
         "%s has a part of %.3g x %.3g at (%.6g, %.6g), which is smaller than a cell every way; ",
         p->bodies.items[s->body].key, size.x, size.y, middle.x, middle.y);
  if (is_stretched(&p->mesh))
    elaborate(r, "cells of size %.2g there would hold it", fmax(size.x, size.y) / 2);
  else
    elaborate(r, "a resolution of %.0f x %.0f cells would hold it", finer * p->mesh.nx,
              finer * p->mesh.ny);
  return false;
}

static bool check_outlines(const cut_grid *g, const problem *p, report *r) {
  for (int n = 0; n < p->bodies.count; n++)
    if (!reaches_domain(g, n))
      return refuse(r, "%s lies outside the domain, or has no area%s", p->bodies.items[n].key,
                    p->bodies.items[n].where.text ? "; a plate of no thickness is a line" : "");
  return true;
}

static bool check_bodies(const cut_grid *g, const problem *p, report *r) {
  if (g->least_speck.body != UNSET && !p->is_under_way)
    return refuse_speck(g, p, r);
  if (g->count > 0 ||
      memchr(g->kinds, PLAIN_KIND, (size_t)g->lines.axes[0].count * (size_t)g->lines.axes[1].count))
    return true;
  refuse(r, "no gas is left: the domain is filled by");
  for (int n = 0; n < p->bodies.count; n++)
    elaborate(r, "%s %s", n > 0 ? "," : "", p->bodies.items[n].key);
  return false;
}

static void build(cut_grid *g, const problem *p, memory_pool *pool) {
  *g = (cut_grid){p, pool, lines_of(p, 0, pool), .least_speck.body = UNSET};
  cell_cutter cutter = {.graph.pool = pool};
  if (!find_outlines(&g->outlines, p, &g->lines, pool) || !check_outlines(g, p, pool->report))
    return;
  g->lines = lines_of(p, BOTH_AXES, pool);
  continue_outlines(&g->outlines.segments, p, &g->lines, pool);
  // The march takes the faces at the list's rim, and must find no cut cell in their stencils.
  if (!list_pieces(g, reach_of_scheme((scheme_kind)p->solver.scheme), &cutter))
    return;
  join_pieces(g, cutter.borders.items);
  chain_walls(g);
  if (!check_bodies(g, p, pool->report))
    return;
  find_neighbours(g);
  find_pools(g);
  settle_loans(g);
  find_slots(g);
  survey_surroundings(g);
  weigh_neighbours(g);
}

static void sum_up_walls(body_geometry *geometry, const problem *p) {
  cut_grid *g = &geometry->grid;
  for (int n = 0; n < g->faces.count; n++) {
    cut_face *wall = &g->faces.items[n];
    const cut_piece *piece = &g->pieces[wall->piece];
    if (wall->kind != ON_WALL || piece->is_in_margin)
      continue;
    const piece_border *border = &g->face_plans.items[n].border;
    const vector at =
        moved(centre_of_cell(g, piece->i, piece->j), 1, halfway(border->from, border->to));
    const double unit = g->lines.least_size, *normal = wall->normal,
                 area =
                     wall->area * unit * (p->grid.geometry == AXISYMMETRIC ? 2 * M_PI * unit : 1);
    body_summary *b = &geometry->bodies[wall->beyond];
    for (int axis = 0; axis < 2; axis++) {
      const double place = wall->middle[axis] = part_along(at, axis);
      b->box[axis][0] = b->area > 0 ? fmin(b->box[axis][0], place) : place;
      b->box[axis][1] = b->area > 0 ? fmax(b->box[axis][1], place) : place;
      b->unit_loads[axis] += area * normal[axis];
    }
    b->unit_loads[2] += area * (at.x * normal[1] - at.y * normal[0]);
    b->area += area;
  }
}

bool build_geometry(body_geometry *g, const problem *p, report *r) {
  *g = (body_geometry){.first = {margin_of(&p->mesh, LEFT), margin_of(&p->mesh, BOTTOM)}};
  memory_pool *pool = p->bodies.count > 0 ? allocate_or_fail(r, 1, sizeof *pool) : NULL;
  if (!pool)
    return is_clean(r);
  pool->report = r;
  if (setjmp(pool->out_of_memory) == 0)
    build(&g->grid, p, pool);
  g->grid.pool = NULL;
  g->pool = pool->allocations;
  free(pool);
  if (is_clean(r))
    sum_up_walls(g, p);
  return is_clean(r);
}

void free_geometry(body_geometry *g) {
  free_allocations(g->pool);
  *g = (body_geometry){0};
}
