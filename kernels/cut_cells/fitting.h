// Slopes, fitted by least squares to the centroids of the neighbours that a piece's gas joins.
#ifndef FLOWINIT_CUT_CELLS_FITTING_H
#define FLOWINIT_CUT_CELLS_FITTING_H

#include "cut_cells/pieces.h"

INLINE gradient gravity_in_cell(const context *ctx, ptrdiff_t at) {
  const gradient none = {0, 0};
  if (!TERMS(ctx).gravity)
    return none;
  const gradient gravity = {2 * ctx->patch.weights[0].IN_REAL * half_cell_gravity(ctx, 0, at),
                            2 * ctx->patch.weights[1].IN_REAL * half_cell_gravity(ctx, 1, at)};
  return gravity;
}

// Of the differences from a piece to its neighbours.
typedef struct {
  gradient slope;
  real lowest, highest;
  real lowest_fitted, highest_fitted; // half way to them, by the slope
  real squares, fitted_squares;
  gradient moments;
} fit;

INLINE void add_difference(fit *f, const cut_neighbour *other, real change) {
  add_to_gradient(&f->slope, change, other->weight);
  f->lowest = lesser(f->lowest, change);
  f->highest = greater(f->highest, change);
  f->squares = fused(change, change, f->squares);
  add_to_gradient(&f->moments, change, other->offset);
}

// With three gases or more, the first one's fraction has a range of its own to keep to.
enum { OTHER_GASES = CONSERVED_VALUES };

typedef struct {
  fit of[OTHER_GASES + 1];
  gradient diffusing[DIFFUSING];
  bool is_near_mark;
} fits;

INLINE bool has_third_gas(const gas_mixture *m) { return first_tracer_of(m) > 2; }

INLINE real share_of_other_gases(const gas_mixture *m, const cell_values *w) {
  real sum = 0;
  EACH_OTHER_GAS(m) { sum += w->value[STATE_SIZE + k]; }
  return sum;
}

INLINE real diffusing_value(const cell_values *w, int n) {
  return n < TEMPERATURE_DIFFUSING ? w->value[W_VELOCITY_X + n]
                                   : w->value[W_PRESSURE] * reciprocal(w->value[W_DENSITY]);
}

INLINE int fit_for(int n) { return n < TEMPERATURE_DIFFUSING ? OF_VELOCITY : OF_TEMPERATURE; }

// A neighbour's pressure counts less the hydrostatic part, as in the march. `weight` is the piece's
// own density times gravity.
INLINE void add_neighbour(const context *ctx, const cut_neighbour *other, const cell_values *u,
                          const cell_values *own, gradient weight, fits *sums) {
  const gas_mixture *m = mixture_at(ctx);
  const cell_values w = molar_values(ctx, u);
  const gradient gravity = gravity_in_cell(ctx, other->cell),
                 both = {fused(u->value[DENSITY], gravity.x, weight.x),
                         fused(u->value[DENSITY], gravity.y, weight.y)};
  EACH_CONSERVED(m) {
    real change = w.value[v] - own->value[v];
    if (v == W_PRESSURE && TERMS(ctx).gravity)
      change = fused((real)-0.5, along_gradient(both, other->offset), change);
    add_difference(&sums->of[v], other, change);
  }
  if (has_third_gas(m))
    add_difference(&sums->of[OTHER_GASES], other,
                   share_of_other_gases(m, &w) - share_of_other_gases(m, own));
  UNROLL for (int n = 0; n < DIFFUSING && TERMS(ctx).viscosity; n++) {
    add_to_gradient(&sums->diffusing[n], diffusing_value(&w, n) - diffusing_value(own, n),
                    other->diffusing_weight[fit_for(n)]);
  }
}

INLINE void try_slope(fit *f, const cut_neighbour *other) {
  const real change = (real)0.5 * along_gradient(f->slope, other->offset);
  f->lowest_fitted = lesser(f->lowest_fitted, change);
  f->highest_fitted = greater(f->highest_fitted, change);
  f->fitted_squares = fused(4 * change, change, f->fitted_squares);
}

INLINE void fit_neighbours(const context *ctx, const cut_piece *p, const cell_values *own,
                           gradient weight, fits *found) {
  const gas_mixture *m = mixture_at(ctx);
  const cut_neighbour *first = ctx->patch.bodies.neighbours + p->neighbours.first,
                      *end = first + p->neighbours.count;
  found->is_near_mark = ctx->substep.is_correction && ctx->substep.marks[p->cell];
  for (const cut_neighbour *other = first; other < end && ctx->substep.is_correction; other++)
    found->is_near_mark |= ctx->substep.marks[other->cell];
  for (const cut_neighbour *some = first; some < end; some += NEIGHBOURS_AT_ONCE) {
    cell_values u[NEIGHBOURS_AT_ONCE];
    UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++) u[n] =
        values_of_cell(ctx, &ctx->patch.planes, some[n].at);
    if (ctx->substep.stage > 0)
      UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++) u[n] =
          physical_values(ctx, some[n].at, u[n]);
    UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++)
        add_neighbour(ctx, some + n, &u[n], own, weight, found);
  }
  const gradient flat = {0, 0};
  if (!p->has_slopes) {
    EACH_CONSERVED(m) { found->of[v].slope = flat; }
    found->of[OTHER_GASES].slope = flat;
  }
  for (const cut_neighbour *some = first; some < end; some += NEIGHBOURS_AT_ONCE)
    UNROLL for (int n = 0; n < NEIGHBOURS_AT_ONCE; n++) {
      EACH_CONSERVED(m) { try_slope(&found->of[v], some + n); }
      if (has_third_gas(m))
        try_slope(&found->of[OTHER_GASES], some + n);
    }
}

// What a piece has from the fields alone.
typedef struct {
  cell_values u, own;
  gradient gravity;
  fits found;
} piece_survey;

INLINE piece_survey look_round(const context *ctx, const cut_piece *p) {
  piece_survey near = {values_of_piece(ctx, p)};
  near.own = molar_values(ctx, &near.u);
  near.gravity = gravity_in_cell(ctx, p->cell);
  fit_neighbours(ctx, p, &near.own, scaled_gradient(near.u.value[DENSITY], near.gravity),
                 &near.found);
  return near;
}

#endif
