// The initial state of FORMULA_LANES cells of a row: columns i, i + LANE_STRIDE, ...
#ifndef FLOWINIT_FIELDS_INITIAL_CONDITION_H
#define FLOWINIT_FIELDS_INITIAL_CONDITION_H

#include "fields/derive.h"
#include "formula/regions.h"

// A sum that carries its own rounding error (Knuth's two-sum). The order of its terms then does
// not show in the result, which keeps sub-sampled cells as symmetric as their formulas.
typedef struct {
  double sum, error;
} exact_sum;

INLINE void add_term(exact_sum *total, double term) {
  const double sum = total->sum + term, taken = sum - total->sum;
  total->error += (total->sum - (sum - taken)) + (term - taken);
  total->sum = sum;
}

INLINE real mean_of(exact_sum total, int count) {
  return (real)((total.sum + total.error) / count);
}

INLINE void apply_base(const context *ctx, const gas_mixture *m, const planes *p,
                       const initial_condition *s, const points *at, const cut_piece *cut,
                       point_states *c) {
  clear_states(m, c);
  if (s->has_tube)
    apply_shock_tube(m, &s->tube, at, c);
  if (s->base != BASE_PLANES)
    return;
  EACH_LANE {
    const int i = at->i + lane * at->i_stride;
    if (i >= ctx->patch.grid.nx)
      continue;
    const ptrdiff_t offset = cut ? cut->at : cell_offset(ctx, i, at->j - ctx->patch.first_row);
    const primitive w = load_primitive(p, offset);
    const double flow[STATE_SIZE] = {w.density, w.velocity_x, w.velocity_y, w.pressure};
    UNROLL for (int v = 0; v < STATE_SIZE; v++) {
      c->value[lane][v] = s->not_in_planes >> v & 1 ? c->value[lane][v] : flow[v];
    }
    for (int k = 0; m && k < scalar_count(m); k++)
      if (!(s->not_in_planes >> value_of_scalar(m, k) & 1))
        c->value[lane][value_of_scalar(m, k)] = *value_at(p, scalar_field(k) + 1, offset);
  }
}

typedef struct {
  exact_sum flow[STATE_SIZE], scalars[MAX_SCALARS];
} cell_sums;

VECTOR_ROUTINE void add_sample(const gas_mixture *m, gas g, const double *state, double weight,
                               cell_sums *sums) {
  const mixed_primitive w = rounded_mixed_state(m, state);
  const mixed_conserved u = to_mixed_conserved(m, g, &w);
  add_term(&sums->flow[0], weight * u.flow.density);
  add_term(&sums->flow[1], weight * u.flow.momentum_x);
  add_term(&sums->flow[2], weight * u.flow.momentum_y);
  add_term(&sums->flow[3], weight * u.flow.energy);
  EACH_SCALAR_OF(m)
  add_term(&sums->scalars[k], weight * u.scalars[k]);
}

VECTOR_ROUTINE void store_mean(const gas_mixture *m, gas g, const planes *p, ptrdiff_t at,
                               const cell_sums *sums, int count) {
  const exact_sum *flow = sums->flow;
  mixed_conserved u = {{mean_of(flow[0], count), mean_of(flow[1], count), mean_of(flow[2], count),
                        mean_of(flow[3], count)}};
  EACH_SCALAR_OF(m)
  *value_at(p, scalar_field(k), at) = u.scalars[k] = mean_of(sums->scalars[k], count);
  store_cell(p, at, cell_from_conserved(gas_carrying(m, g, u.scalars), u.flow));
  derive_scalars(m, p, at, CONSERVED_VARIABLES);
}

// `w` is the state, rounded.
INLINE void store_point(const gas_mixture *m, gas g, const planes *p, ptrdiff_t at,
                        const double *state, mixed_primitive w) {
  const mixed_conserved u = to_mixed_conserved(m, g, &w);
  store_cell(p, at, cell_from_primitive(gas_carrying(m, g, w.scalars), w.flow));
  EACH_SCALAR_OF(m) {
    *value_at(p, scalar_field(k), at) = u.scalars[k];
    *value_at(p, scalar_field(k) + 1, at) = (real)state[value_of_scalar(m, k)];
  }
}

// `averaged` says whether there are several samples, and `is_plain` is the condition's own. A
// constant for either drops the other path. A cut cell is left out, unless a piece of it is given
// as `cut`, which then takes the state at its centroid.
INLINE void initialize_cells(const context *ctx, const initial_condition *s, bool averaged,
                             bool is_plain, const cut_piece *cut, int i, int j) {
  const gas_mixture one_gas = {1}, *scalars = is_plain ? &one_gas : mixture_at(ctx),
                    *m = is_plain ? NULL : scalars;
  const gas g = first_gas(ctx);
  const planes *p = &ctx->patch.planes;
  points at = {{0}, 0, 0, i, LANE_STRIDE, ctx->patch.first_row + j};
  cell_sums sums[FORMULA_LANES] = {{{{0, 0}}}};
  bool changed[FORMULA_LANES] = {false};
  const int samples = averaged ? s->samples : 1, count = samples * samples;
  point_states c;
  int sample = 0;
  do {
    move_to_sample(&ctx->patch.grid, sample, samples, &at);
    if (cut) {
      at.x[0] = cell_x(&ctx->patch.grid, i, cut->centroid[0]);
      at.y = cell_y(&ctx->patch.grid, at.j, cut->centroid[1]);
    }
    apply_base(ctx, m, p, s, &at, cut, &c);
    for (int n = 0; n < s->regions.count; n++)
      apply_region(m, &ctx->parameters.formulas, s->regions.first + n, &at, &c);
    EACH_LANE changed[lane] |= c.top[lane] >= 0 || s->base != BASE_PLANES || s->not_in_planes;
    if (averaged) {
      const double radius = TERMS(ctx).is_axisymmetric // over the centre's
                                ? at.y / cell_y(&ctx->patch.grid, at.j, 0)
                                : 1;
      EACH_LANE add_sample(scalars, g, c.value[lane], radius, &sums[lane]);
    }
  } while (++sample < count);

  EACH_LANE {
    if (i + lane * LANE_STRIDE >= ctx->patch.grid.nx || !changed[lane])
      continue;
    const ptrdiff_t offset = cut ? cut->at : cell_offset(ctx, i + lane * LANE_STRIDE, j);
    if (!is_plain && !cut && is_cut(piece_at(ctx, offset)))
      continue;
    if (averaged)
      store_mean(scalars, g, p, offset, &sums[lane], count);
    else
      store_point(scalars, g, p, offset, c.value[lane],
                  rounded_mixed_state(scalars, c.value[lane]));
  }
}

// A block that is part of a row starts and ends on a multiple of 1,024, or at the row's end.
typedef initial_condition fill_regions_arguments, fill_plain_points_arguments,
    fill_plain_means_arguments, fill_cut_cells_arguments;

INLINE void fill_regions(const context *ctx, const initial_condition *s, int i, int j) {
  initialize_cells(ctx, s, s->samples > 1, false, NULL, i, j);
}

INLINE void fill_plain_points(const context *ctx, const initial_condition *s, int i, int j) {
  initialize_cells(ctx, s, false, true, NULL, i, j);
}

INLINE void fill_plain_means(const context *ctx, const initial_condition *s, int i, int j) {
  initialize_cells(ctx, s, true, true, NULL, i, j);
}

INLINE void fill_cut_cells(const context *ctx, const initial_condition *s, int n) {
  const cut_piece *c = &ctx->patch.bodies.pieces[n];
  const int i = column_of_piece(ctx, c), j = row_of_piece(ctx, c);
  if (is_cut(c) && !c->is_in_margin && j >= 0 && j < ctx->patch.rows)
    initialize_cells(ctx, s, false, false, c, i, j);
}

typedef struct {
  const crossed_cell *cells;
} store_crossed_cells_arguments;

INLINE void store_crossed_cells(const context *ctx, const store_crossed_cells_arguments *a, int n) {
  const gas_mixture *m = mixture_at(ctx);
  const crossed_cell *c = &a->cells[n];
  const planes *p = &ctx->patch.planes;
  const ptrdiff_t at = offset_of_piece(ctx, c->i, c->j - ctx->patch.first_row, c->rank);
  mixed_primitive w = rounded_mixed_state(m, c->state);
  w.scalars[0] = has_gases(m) ? (real)c->energy_per_pressure : w.scalars[0];
  if (c->shares_flow) {
    store_point(m, first_gas(ctx), p, at, c->state, w);
    return;
  }
  EACH_SCALAR_OF(m) {
    if (k < first_tracer_of(m))
      continue;
    *value_at(p, scalar_field(k), at) = *value_at(p, DENSITY, at) * w.scalars[k];
    *value_at(p, scalar_field(k) + 1, at) = w.scalars[k];
  }
}

#endif
