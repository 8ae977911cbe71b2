// The summary's forces and coefficients, and what a steady run found on each grid.
#include "loads_summary.h"

#include <math.h>

#include "solver/wall_loads.h"

static json_t *json_number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

static json_t *json_of_loads(const problem *p, const grid_result *grid) {
  json_t *all = p->bodies.count > 0 ? json_object() : NULL;
  for (int body = 0; body < p->bodies.count; body++) {
    json_t *own = json_pack("{so so}", "x", json_number(grid->forces[body][0]), "y",
                            json_number(grid->forces[body][1]));
    for (int n = 0; n < COEFFICIENTS && p->stream.is_given; n++)
      json_object_set_new(own, coefficient_names[n], json_number(grid->coefficients[body][n]));
    json_object_set_new(all, p->bodies.items[body].name, own);
  }
  return all;
}

json_t *json_forces(const scene *s) {
  return json_of_loads(s->context.problem, &s->found.own_grid);
}

json_t *json_steady(const scene *s) {
  const settling *own = &s->found.settling;
  if (!s->context.problem->solver.is_steady)
    return NULL;
  json_t *grids = json_array();
  for (int n = 0; n <= own->grid_count; n++) {
    const grid_result *g = n < own->grid_count ? &own->grids[n] : &s->found.own_grid;
    json_t *forces = json_of_loads(s->context.problem, g);
    json_array_append_new(grids,
                          json_pack("{si si sI sb so}", "nx", (int)g->nx, "ny", (int)g->ny, "steps",
                                    (json_int_t)g->steps, "converged", g->is_settled != 0, "forces",
                                    forces ? forces : json_object()));
  }
  return json_pack("{sb so so}", "converged", own->verdict == SETTLED, "residual",
                   json_number(latest_residual(own)), "grids", grids);
}

static void print_steady(const scene *s, FILE *out) {
  const settling *own = &s->found.settling;
  fprintf(out, "%s", own->verdict == SETTLED ? "converged" : "NOT converged");
  if (!isnan(latest_residual(own)))
    fprintf(out, ": the residual is %.2g, for a tolerance of %g", latest_residual(own),
            s->context.problem->solver.tolerance);
  fputc('\n', out);
}

void print_loads(const scene *s, FILE *out) {
  const problem *p = s->context.problem;
  const settling *own = &s->found.settling;
  const grid_result *now = &s->found.own_grid,
                    *coarser = own->grid_count > 0 ? &own->grids[(int)own->grid_count - 1] : NULL;
  if (p->solver.is_steady)
    print_steady(s, out);
  for (int body = 0; body < p->bodies.count; body++) {
    fprintf(out, "force on %s: %.9g along x, %.9g along y\n", p->bodies.items[body].name,
            now->forces[body][0], now->forces[body][1]);
    for (int n = 0; n < (p->stream.is_given ? COEFFICIENTS : coarser ? 2 : 0); n++) {
      const double value = (p->stream.is_given ? now->coefficients[body] : now->forces[body])[n];
      fprintf(out, "  %-7s %12.6g",
              p->stream.is_given ? coefficient_names[n]
              : n                ? "along y"
                                 : "along x",
              value);
      if (p->stream.is_given && n == MOMENT)
        fprintf(out, "   about (%g, %g)", p->stream.centre[0], p->stream.centre[1]);
      if (coarser)
        fprintf(out, "   %+.2g from the grid of %.0f x %.0f%s",
                value -
                    (p->stream.is_given ? coarser->coefficients[body] : coarser->forces[body])[n],
                coarser->nx, coarser->ny, coarser->is_settled ? "" : ", which did not converge");
      fputc('\n', out);
    }
  }
}
