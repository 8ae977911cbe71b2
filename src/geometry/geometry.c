#include "geometry.h"

#include <stdio.h>
#include <stdlib.h>

#include "cut_cells.h"
#include "scheme/runge_kutta.h"

static void describe_coarse_place(body_geometry *g, const problem *p) {
  const node_grid *nodes = &g->grid.nodes;
  const coarse_place *place = nodes->thickened.count ? &nodes->thickened
                              : nodes->closed.count  ? &nodes->closed
                                                     : &nodes->cut_short;
  if (place->count == 0)
    return;
  const char *key = p->bodies.items[place->body].key;
  const double x = p->grid.x[0] + place->x * p->mesh.dx, y = p->grid.y[0] + place->y * p->mesh.dy,
               finer = ceil(2 / place->width);
  g->changes_shape = place != &nodes->cut_short;
  snprintf(
      g->warning, sizeof g->warning,
      "%.60s %s than a cell near (%.6g, %.6g), so %s; a resolution of %.0f x %.0f cells would "
      "resolve that place",
      key, place == &nodes->closed ? "is thinner, or leaves a gap narrower," : "is thinner", x, y,
      place == &nodes->thickened ? "it is thickened there to hold"
      : place == &nodes->closed  ? "the cell is closed"
                                 : "its tip is cut short, which can change a wing's lift unless "
                                   "the tip lies on a grid line",
      finer * p->mesh.nx, finer * p->mesh.ny);
}

static bool check_bodies(const cut_grid *g, const problem *p, report *r) {
  bool has_wall[MAX_BODIES] = {false}, has_gas = g->count == 0 && !is_solid_node(&g->nodes, 0, 0);
  for (int n = 0; n < g->count; n++) {
    has_gas |= g->cells[n].area > 0;
    if (g->cells[n].body != UNSET)
      has_wall[g->cells[n].body] = true;
  }
  for (int n = 0; n < p->bodies.count; n++)
    if (!g->nodes.holds_a_node[n] && !has_wall[n])
      return refuse(
          r,
          g->nodes.meets_a_line[n]
              ? "%s is thinner than a cell every way; give the grid a finer resolution than %g x %g"
              : "%s lies outside the domain, or within one cell of %g x %g",
          p->bodies.items[n].key, p->mesh.dx, p->mesh.dy);
  if (has_gas)
    return true;
  refuse(r, "no gas is left: the domain is filled by");
  for (int n = 0; n < p->bodies.count; n++)
    elaborate(r, "%s %s", n > 0 ? "," : "", p->bodies.items[n].key);
  return false;
}

static void build(body_geometry *g, const problem *p, memory_pool *pool, report *r) {
  cut_grid *grid = &g->grid;
  const shapes all = shapes_of(p, pool);
  grid->is_axisymmetric = p->grid.geometry == AXISYMMETRIC;
  grid->inner_radius = p->grid.y[0] / p->mesh.dy;
  grid->step_shares[0] = p->mesh.dy / (p->mesh.dx + p->mesh.dy);
  grid->step_shares[1] = p->mesh.dx / (p->mesh.dx + p->mesh.dy);
  // The greater share is enough beside a straight wall, but not in every corner.
  grid->least_area = 1 - 0.85 * fmin(grid->step_shares[0], grid->step_shares[1]);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    grid->is_walled[s] = has_side_kind(p, s, SIDE_WALL) || has_side_kind(p, s, SIDE_NO_SLIP);
  find_nodes(&grid->nodes, &all);
  // The march takes the faces at the list's rim, and must find no cut cell in their stencils.
  list_cut_cells(grid, reach_of_scheme((scheme_kind)p->solver.scheme), pool);
  choose_neighbourhoods(grid);
  for (int n = 0; n < grid->count; n++)
    close_with_wall(grid, p, &grid->cells[n]);
  weigh_neighbourhoods(grid);
  if (check_bodies(grid, p, r))
    describe_coarse_place(g, p);
}

bool build_geometry(body_geometry *g, const problem *p, report *r) {
  *g = (body_geometry){0};
  memory_pool *pool = p->bodies.count > 0 ? allocate_or_fail(r, 1, sizeof *pool) : NULL;
  if (!pool)
    return is_clean(r);
  pool->report = r;
  if (setjmp(pool->out_of_memory) == 0)
    build(g, p, pool, r);
  g->pool = pool->allocations;
  free(pool);
  return is_clean(r);
}

void free_geometry(body_geometry *g) {
  free_allocations(g->pool);
  *g = (body_geometry){0};
}
