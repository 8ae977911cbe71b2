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
    update_cut_cell(ctx, c, time_of_fluxes(ctx), plan_step(*ctx->patch.clock, ctx));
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
  const ptrdiff_t at = cell_offset(ctx, c->i, c->j);
  if (rows_beyond_patch(ctx, c) > 0)
    return;
  redistribute_to_cell(ctx, c);
  if (TERMS(ctx).sourced) { // only now is a small cell's state fit for their formulas
    const cell_values start = values_of_cell(ctx, physical_planes(ctx, at), at);
    add_sources_to_cell(ctx, at, &start, plan_step(*ctx->patch.clock, ctx),
                        (real)share_of_stage(ctx->substep.stage));
  }
  if (measures_speed(ctx))
    raise_to(&ctx->patch.clock[1].speed, limiting_speed_at(ctx, &ctx->patch.results, at));
}

#endif
