// The four kernels that go with the march in a stage of a step. Only the last reads its results.
#ifndef FLOWINIT_CUT_CELLS_STEP_H
#define FLOWINIT_CUT_CELLS_STEP_H

#include "cut_cells/faces.h"
#include "cut_cells/redistribution.h"

typedef no_arguments fit_pieces_arguments, cross_faces_arguments, mix_pools_arguments,
    update_pieces_arguments;

INLINE double ratio_of_stage(const context *ctx, step_plan plan) {
  return share_of_stage(ctx->substep.stage) * plan.dt * ctx->patch.per_spacing;
}

#ifdef __CUDACC__
// Before it waits for the kernel ahead, a thread asks for the parts of the mesh that it will read.
#define WARMS_UP

template <typename Item>
INLINE void warm(const Item *items, int count) {
  for (int byte = 0; byte < count * (int)sizeof(Item); byte += 32)
    asm volatile("prefetch.global.L2 [%0];" ::"l"((const char *)items + byte));
}

INLINE void fit_pieces_warm_up(const context *ctx, int n) {
  const cut_piece *p = &ctx->patch.bodies.pieces[n];
  warm(p, 1);
  warm(ctx->patch.bodies.neighbours + p->neighbours.first, p->neighbours.count);
}

INLINE void cross_faces_warm_up(const context *ctx, int n) { warm(ctx->patch.bodies.faces + n, 1); }

INLINE void mix_pools_warm_up(const context *ctx, int n) {
  const span members = ctx->patch.bodies.pools[n];
  const cut_loan *first = ctx->patch.bodies.members + members.first;
  warm(first, members.count);
  for (int k = 0; k < members.count; k++)
    EACH_CONSERVED(mixture_at(ctx)) {
      warm(value_at(&ctx->patch.planes, conserved_field(v), first[k].at), 1);
    }
}

INLINE void update_pieces_warm_up(const context *ctx, int n) {
  const cut_piece *p = &ctx->patch.bodies.pieces[n];
  warm(p, 1);
  warm(ctx->patch.bodies.loans + p->loans.first, p->loans.count);
  EACH_CONSERVED(mixture_at(ctx)) {
    warm(value_at(&ctx->patch.planes, conserved_field(v), p->at), 1);
    warm(value_at(&ctx->patch.results, conserved_field(v), p->at), 1);
  }
}
#endif

INLINE void fit_pieces(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_piece *p = &ctx->patch.bodies.pieces[n];
  if (rows_beyond_patch(ctx, p) > 2)
    return;
  const double dt = plan_step(*ctx->patch.clock, ctx).dt;
  reconstruct_piece(ctx, p, dt, work_of(ctx, n));
  fill_own_slot(ctx, p, work_of(ctx, n), dt);
}

INLINE void cross_faces(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_face *face = &ctx->patch.bodies.faces[n];
  mixed_flux flux = {{0, 0, 0, 0}};
  if (face->kind == BETWEEN_PIECES) {
    flux = flux_between_pieces(ctx, face);
    fill_slot(ctx, face, 1, &flux);
  } else if (face->kind == ON_WALL) {
    flux.flow = flow_into_wall(face, flux_into_wall(ctx, face, face->condition));
  } else {
    mixed_flux outward;
    find_flux_at_side(ctx, face, &outward);
    flux = outward;
  }
  fill_slot(ctx, face, 0, &flux);
}

INLINE void mix_pools(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  mix_pool(ctx, n, ratio_of_stage(ctx, plan_step(*ctx->patch.clock, ctx)));
}

// A cell's first piece does the work of all.
INLINE void update_pieces(const context *ctx, const no_arguments *a, int n) {
  (void)a;
  const cut_piece *first = &ctx->patch.bodies.pieces[n];
  if (rows_beyond_patch(ctx, first) > 0 || first->rank > 0)
    return;
  const step_plan plan = plan_step(*ctx->patch.clock, ctx);
  real fastest = 0;
  EACH_PIECE(p, first) {
    store_piece_result(ctx, p, ratio_of_stage(ctx, plan));
    if (TERMS(ctx).sourced) { // only now is a small piece's state fit for their formulas
      const cell_values start = values_of_piece(ctx, p);
      add_sources_to_cell(ctx, p->at, &start, plan, (real)share_of_stage(ctx->substep.stage));
    }
    fastest = greater(fastest, limiting_speed_of_values(ctx, &ctx->patch.results, p->at));
  }
  if (first->count > 1) {
    const mixed_conserved mean = mean_of_pieces(mixture_at(ctx), &ctx->patch.results, first);
    store_mixed(mixture_at(ctx), &ctx->patch.results, first->cell, &mean);
  }
  if (measures_speed(ctx))
    raise_to(&ctx->patch.clock[1].speed, fastest);
}

#endif
