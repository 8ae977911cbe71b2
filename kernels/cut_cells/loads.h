// What the gas does to the bodies.
#ifndef FLOWINIT_CUT_CELLS_LOADS_H
#define FLOWINIT_CUT_CELLS_LOADS_H

#include "cut_cells/fluxes.h"

typedef no_arguments measure_walls_arguments;

// Of the state as it stands. The shear stress is along the normal turned anticlockwise.
INLINE void measure_walls(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_cell *c = &ctx->patch.bodies.cells[n];
  if (rows_beyond_patch(ctx, c) > 0 || c->body < 0)
    return;
  const step_plan no_step = {0};
  const cut_side own = {c, work_of(ctx, c)};
  reconstruct_cut_cell(ctx, c, no_step, work_of(ctx, c));
  wall_flux flux;
  const conserved out = outflow_into_body(ctx, own, &flux);
  const wall_load found = {
      {out.momentum_x * ctx->patch.per_spacing, out.momentum_y * ctx->patch.per_spacing},
      flux.pressure,
      flux.friction[1] * c->normal[0] - flux.friction[0] * c->normal[1],
      flux.heat,
      flux.friction[0] * c->normal[0] + flux.friction[1] * c->normal[1]};
  ctx->patch.bodies.loads[n] = found;
}

typedef struct {
  double *forces; // for each body, every row's force along x and then along y
} sum_forces_arguments;

INLINE void sum_forces(const context *ctx, const sum_forces_arguments *a, int n) {
  const cut_cell_list *list = &ctx->patch.bodies;
  const int rows = ctx->patch.rows, j = n % rows, axis = n / rows % 2, body = n / rows / 2;
  double sum = 0;
  for (int k = list->row_starts[j]; k < list->row_starts[j + 1]; k++)
    sum += list->cells[k].body == body ? list->loads[k].force[axis] : 0;
  a->forces[n] = TERMS(ctx).is_axisymmetric && axis == 1 ? 0 : sum;
}

#endif
