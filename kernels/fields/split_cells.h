// A cell with several pieces of gas holds their mean. Their own values lie beyond the planes' rows.
#ifndef FLOWINIT_FIELDS_SPLIT_CELLS_H
#define FLOWINIT_FIELDS_SPLIT_CELLS_H

#include "fields/derive.h"

// The first of two states takes each primitive variable in which the second differs from `before`.
// Returns whether any does.
INLINE bool take_changes(const context *ctx, mixed_primitive *w, const mixed_primitive *after,
                         const mixed_primitive *before, real rounding) {
  const primitive now = after->flow, then = before->flow;
  const real squared = now.pressure / now.density + now.velocity_x * now.velocity_x +
                       now.velocity_y * now.velocity_y;
  const real sizes[STATE_SIZE] = {now.density, square_root(squared), square_root(squared),
                                  now.density * squared},
             values[STATE_SIZE] = {now.density, now.velocity_x, now.velocity_y, now.pressure},
             earlier[STATE_SIZE] = {then.density, then.velocity_x, then.velocity_y, then.pressure};
  real *own[STATE_SIZE] = {&w->flow.density, &w->flow.velocity_x, &w->flow.velocity_y,
                           &w->flow.pressure};
  bool has_changed = false;
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    const bool differs = !(magnitude(values[v] - earlier[v]) <= rounding * sizes[v]);
    *own[v] = differs ? values[v] : *own[v];
    has_changed |= differs;
  }
  EACH_SCALAR_OF(mixture_at(ctx)) {
    const bool differs = !(magnitude(after->scalars[k] - before->scalars[k]) <=
                           rounding * magnitude(after->scalars[k]));
    w->scalars[k] = differs ? after->scalars[k] : w->scalars[k];
    has_changed |= differs;
  }
  return has_changed;
}

INLINE bool are_same_states(const gas_mixture *m, const mixed_conserved *a,
                            const mixed_conserved *b) {
  bool are_same = a->flow.density == b->flow.density && a->flow.momentum_x == b->flow.momentum_x &&
                  a->flow.momentum_y == b->flow.momentum_y && a->flow.energy == b->flow.energy;
  EACH_SCALAR_OF(m) { are_same &= a->scalars[k] == b->scalars[k]; }
  return are_same;
}

// Pieces that have no values yet, or all the same, take the cell's as they are.
INLINE void follow_cell(const context *ctx, const cut_piece *first, real rounding) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *p = &ctx->patch.planes;
  const mixed_conserved whole = load_mixed(m, p, first->cell), mean = mean_of_pieces(m, p, first);
  const mixed_primitive after = to_mixed_primitive(m, first_gas(ctx), &whole),
                        before = to_mixed_primitive(m, first_gas(ctx), &mean);
  EACH_PIECE(piece, first) {
    mixed_conserved u = load_mixed(m, p, piece->at);
    mixed_primitive w = to_mixed_primitive(m, first_gas(ctx), &u);
    if (!(mean.flow.density > 0) || are_same_states(m, &u, &mean))
      u = whole;
    else if (take_changes(ctx, &w, &after, &before, rounding))
      u = to_mixed_conserved(m, first_gas(ctx), &w);
    store_mixed(m, p, piece->at, &u);
  }
}

// With a `rounding` above 0, the cells' conserved fields have been set, and the pieces follow any
// change beyond that. Otherwise the pieces' `known` fields are right. All the rest then follow.
typedef struct {
  variable_set known;
  double rounding;
} settle_split_cells_arguments;

INLINE void settle_split_cells(const context *ctx, const settle_split_cells_arguments *a, int n) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *p = &ctx->patch.planes;
  const cut_piece *first = &ctx->patch.bodies.pieces[ctx->patch.bodies.split_cells[n]];
  if (a->rounding > 0)
    follow_cell(ctx, first, (real)fmax(a->rounding, 64 * REAL_EPSILON));
  EACH_PIECE(piece, first) {
    derive_mixed_cell(ctx, piece->at, a->rounding > 0 ? CONSERVED_VARIABLES : a->known);
  }
  const mixed_conserved whole = load_mixed(m, p, first->cell), mean = mean_of_pieces(m, p, first);
  if (are_same_states(m, &whole, &mean) && a->rounding > 0)
    return;
  store_mixed(m, p, first->cell, &mean);
  derive_mixed_cell(ctx, first->cell, CONSERVED_VARIABLES);
}

#endif
