// The four kernels that go with the march in a stage of a step. Only the last reads its results.
#ifndef FLOWINIT_CUT_CELLS_STEP_H
#define FLOWINIT_CUT_CELLS_STEP_H

#include "cut_cells/faces.h"
#include "cut_cells/redistribution.h"

#define AWAITS_ITSELF // see cuda/shapes.cuh

typedef no_arguments fit_pieces_arguments, cross_faces_arguments, mix_pools_arguments,
    update_pieces_arguments;

INLINE double ratio_of_stage(const context *ctx, step_plan plan) {
  return share_of_stage(ctx->substep.stage) * plan.dt * ctx->patch.per_spacing;
}

INLINE void fit_pieces(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_piece p = ctx->patch.bodies.pieces[n];
  if (rows_beyond_patch(ctx, &p) > 2)
    return;
  const piece_survey near = look_round(ctx, &p);
  await_and_forget(); // the sides may shorten the step
  const double dt = plan_step(*ctx->patch.clock, ctx).dt;
  piece_work work;
  reconstruct_piece(ctx, &p, &near, time_of_fluxes(ctx), dt, &work);
  fill_own_receipt(ctx, &p, &work, dt);
  store_work(ctx, &work, work_of(ctx, n));
}

INLINE void cross_faces(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_face copy = ctx->patch.bodies.faces[n], *face = &copy;
  await_earlier_kernel();
  mixed_flux flux = {{0, 0, 0, 0}};
  if (face->kind == BETWEEN_PIECES) {
    flux = flux_between_pieces(ctx, face);
  } else if (face->kind == ON_WALL) {
    flux.flow = flow_into_wall(face, flux_into_wall(ctx, face, face->condition, false));
  } else {
    mixed_flux outward;
    find_flux_at_side(ctx, &ctx->patch.bodies.faces[n], &outward);
    flux = outward;
  }
  const bool is_shared = face->kind == BETWEEN_PIECES;
  const receipt_values own = part_in_flux(ctx, face, 0, &flux),
                       other = is_shared ? part_in_flux(ctx, face, 1, &flux) : own;
  const int receipts[] = {face->receipts[0], is_shared ? face->receipts[1] : face->receipts[0]};
  store_receipt(ctx, receipts[0], &own);
  store_receipt(ctx, receipts[1], &other);
}

INLINE void mix_pools(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  mix_pool(ctx, n, ratio_of_stage(ctx, plan_step(*ctx->patch.clock, ctx)));
}

// A cell's first piece does the work of all.
INLINE void update_pieces(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const gas_mixture *m = mixture_at(ctx);
  const cut_piece *first = &ctx->patch.bodies.pieces[n];
  if (rows_beyond_patch(ctx, first) > 0 || first->rank > 0)
    return;
  const step_plan plan = plan_step(*ctx->patch.clock, ctx);
  real fastest = 0;
  EACH_PIECE(listed, first) {
    const cut_piece copy = *listed, *p = &copy;
    cell_values u = redistributed(ctx, p, ratio_of_stage(ctx, plan));
    if (TERMS(ctx).sourced) { // only now is a small piece's state fit for their formulas
      const cell_values start = values_of_piece(ctx, p);
      const int32_t grade = add_sources_to_cell(ctx, p->at, &start, plan.dt,
                                                (real)share_of_stage(ctx->substep.stage), &u);
      report_stiffness(ctx, plan, grade);
    }
    if (is_slot(ctx, p))
      relax_in_slot(ctx, p, &work_of(ctx, n + p->rank)->slot, (real)ratio_of_stage(ctx, plan), &u);
    const mixed_conserved result = mixed_values(ctx, &u);
    fastest = greater(fastest, limiting_speed(ctx, &result, p->at));
    store_mixed(m, &ctx->patch.results, p->at, &result);
  }
  if (first->count > 1) {
    const mixed_conserved mean = mean_of_pieces(m, &ctx->patch.results, first);
    store_mixed(m, &ctx->patch.results, first->cell, &mean);
  }
  if (measures_speed(ctx))
    raise_to(&ctx->patch.clock[1].speed, fastest);
}

#endif
