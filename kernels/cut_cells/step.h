// The four kernels that follow the march in a stage of a step, each over the list of cut cells and
// their neighbours.
#ifndef FLOWINIT_CUT_CELLS_STEP_H
#define FLOWINIT_CUT_CELLS_STEP_H

#include "cut_cells/fluxes.h"
#include "cut_cells/redistribution.h"

typedef no_arguments fit_cut_cells_arguments, update_cut_cells_arguments, merge_cut_cells_arguments,
    redistribute_arguments;

INLINE void fit_cut_cells(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_cell *c = &ctx->patch.bodies.cells[n];
  const step_plan none = {0};
  if (rows_beyond_patch(ctx, c) <= 2)
    reconstruct_cut_cell(
        ctx, c, ctx->model.scheme == SCHEME_MUSCL ? plan_step(*ctx->patch.clock, ctx) : none,
        work_of(ctx, c));
}

INLINE void update_cut_cells(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_cell *c = &ctx->patch.bodies.cells[n];
  if (rows_beyond_patch(ctx, c) <= 0)
    update_cut_cell(ctx, c, ctx->patch.clock->time, plan_step(*ctx->patch.clock, ctx));
}

INLINE void merge_cut_cells(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_cell *c = &ctx->patch.bodies.cells[n];
  if (rows_beyond_patch(ctx, c) <= 1 && c->is_small)
    merge_neighbourhood(ctx, c);
}

INLINE void redistribute(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_cell *c = &ctx->patch.bodies.cells[n];
  const real speed = rows_beyond_patch(ctx, c) <= 0 ? redistribute_to_cell(ctx, c) : 0;
  if (measures_speed(ctx))
    raise_to(&ctx->patch.clock[1].speed, speed);
}

#endif
