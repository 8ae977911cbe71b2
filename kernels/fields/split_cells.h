// A cell with several pieces of gas holds their mean. Their own values lie beyond the planes' rows.
#ifndef FLOWINIT_FIELDS_SPLIT_CELLS_H
#define FLOWINIT_FIELDS_SPLIT_CELLS_H

#include "fields/derive.h"
#include "scheme/sources.h"

INLINE real *value_of_state(mixed_primitive *w, int v) {
  return v == W_DENSITY      ? &w->flow.density
         : v == W_VELOCITY_X ? &w->flow.velocity_x
         : v == W_VELOCITY_Y ? &w->flow.velocity_y
         : v == W_PRESSURE   ? &w->flow.pressure
                             : &w->scalars[v - STATE_SIZE];
}

INLINE mixed_primitive state_at(const context *ctx, ptrdiff_t at) {
  const mixed_conserved u = load_mixed(mixture_at(ctx), &ctx->patch.planes, at);
  return to_mixed_primitive(mixture_at(ctx), first_gas(ctx), &u);
}

// What rounding is measured against.
INLINE real size_of_value(mixed_primitive w, int v) {
  const real squared = w.flow.pressure / w.flow.density + w.flow.velocity_x * w.flow.velocity_x +
                       w.flow.velocity_y * w.flow.velocity_y;
  return v == W_VELOCITY_X || v == W_VELOCITY_Y ? square_root(squared)
         : v == W_PRESSURE                      ? w.flow.density * squared
                                                : magnitude(*value_of_state(&w, v));
}

typedef struct {
  real mean, count;
} running_mean;

INLINE void add_unsplit_neighbours(const context *ctx, const cut_piece *piece, int v,
                                   running_mean *sum) {
  const cut_neighbour *others = ctx->patch.bodies.neighbours + piece->neighbours.first;
  for (int n = 0; n < piece->neighbours.count; n++) {
    if (others[n].at != others[n].cell)
      continue;
    mixed_primitive w = state_at(ctx, others[n].at);
    sum->count += 1;
    sum->mean += (*value_of_state(&w, v) - sum->mean) / sum->count;
  }
}

// A value's mean in the nearest cells that a piece's gas joins and no wall splits.
INLINE real value_beside(const context *ctx, const cut_piece *piece, int v, real otherwise) {
  const cut_neighbour *others = ctx->patch.bodies.neighbours + piece->neighbours.first;
  running_mean sum = {0, 0};
  add_unsplit_neighbours(ctx, piece, v, &sum);
  for (int n = 0; n < piece->neighbours.count && sum.count == 0; n++)
    if (others[n].piece >= 0)
      add_unsplit_neighbours(ctx, &ctx->patch.bodies.pieces[others[n].piece], v, &sum);
  return sum.count > 0 ? sum.mean : otherwise;
}

// A cell's new value is its pieces' mean. They differ as the cells on their sides do, as far as
// keeps them within those cells' range.
OUT_OF_LINE real share_of_new_value(const context *ctx, const cut_piece *own, int v, real given) {
  const cut_piece *first = own - own->rank;
  real mean = 0, lowest = (real)INFINITY, highest = -(real)INFINITY;
  EACH_PIECE(piece, first) {
    const real beside = value_beside(ctx, piece, v, given);
    mean += (real)(piece->volume / share_of_pieces(first)) * beside;
    lowest = lesser(lowest, beside);
    highest = greater(highest, beside);
  }
  if (!(lowest < mean && mean < highest && lowest < given && given < highest))
    return given;
  const real scale =
      lesser((given - lowest) / (mean - lowest), (highest - given) / (highest - mean));
  return given + scale * (value_beside(ctx, own, v, given) - mean);
}

INLINE bool are_same_states(const gas_mixture *m, const mixed_conserved *a,
                            const mixed_conserved *b) {
  bool are_same = a->flow.density == b->flow.density && a->flow.momentum_x == b->flow.momentum_x &&
                  a->flow.momentum_y == b->flow.momentum_y && a->flow.energy == b->flow.energy;
  EACH_SCALAR_OF(m) { are_same &= a->scalars[k] == b->scalars[k]; }
  return are_same;
}

// Pieces that have no values yet, or all the same, take the cell's as they are. Others take only
// the primitive variables that have changed.
INLINE void follow_cell(const context *ctx, const cut_piece *first, real rounding,
                        bool looks_beside) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *p = &ctx->patch.planes;
  const mixed_conserved whole = load_mixed(m, p, first->cell), mean = mean_of_pieces(m, p, first);
  mixed_primitive after = to_mixed_primitive(m, first_gas(ctx), &whole),
                  before = to_mixed_primitive(m, first_gas(ctx), &mean);
  EACH_PIECE(piece, first) {
    mixed_conserved u = load_mixed(m, p, piece->at);
    mixed_primitive w = state_at(ctx, piece->at);
    bool has_changed = false;
    EACH_CONSERVED(m) {
      const real given = *value_of_state(&after, v);
      if (magnitude(given - *value_of_state(&before, v)) <= rounding * size_of_value(after, v))
        continue;
      *value_of_state(&w, v) = looks_beside ? share_of_new_value(ctx, piece, v, given) : given;
      has_changed = true;
    }
    if (!(mean.flow.density > 0) || are_same_states(m, &u, &mean))
      u = whole;
    else if (has_changed)
      u = to_mixed_conserved(m, first_gas(ctx), &w);
    store_mixed(m, p, piece->at, &u);
  }
}

// With a `rounding` above 0, the cells' conserved fields have been set, and the pieces follow any
// change beyond that. Otherwise the pieces' `known` fields are right. All the rest then follow.
typedef struct {
  variable_set known;
  double rounding;
  bool looks_beside; // the rows round the patch are current
} settle_split_cells_arguments;

INLINE void settle_split_cells(const context *ctx, const settle_split_cells_arguments *a, int n) {
  const gas_mixture *m = mixture_at(ctx);
  const planes *p = &ctx->patch.planes;
  const cut_piece *first = &ctx->patch.bodies.pieces[ctx->patch.bodies.split_cells[n]];
  if (a->rounding > 0)
    follow_cell(ctx, first, greater((real)a->rounding, 64 * REAL_EPSILON), a->looks_beside);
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
