// The initial state of FORMULA_LANES cells of a row: columns i, i + stride, ...
#ifndef FLOWINIT_INITIAL_CONDITION_H
#define FLOWINIT_INITIAL_CONDITION_H

#include "cells.h"
#include "regions.h"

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

INLINE void apply_base(const subdomain *sub, const planes *p, const initial_condition *s,
                       const points *at, point_states *c) {
  clear_states(c);
  if (s->base == BASE_SHOCK_TUBE)
    apply_shock_tube(&s->tube, at, c);
  if (s->base != BASE_PLANES)
    return;
  EACH_LANE {
    const int i = at->i + lane * at->i_stride;
    if (i >= sub->grid.nx)
      continue;
    const primitive w = load_primitive(p, cell_offset(sub, i, at->j - sub->first_row));
    c->value[0][lane] = w.density;
    c->value[1][lane] = w.velocity_x;
    c->value[2][lane] = w.velocity_y;
    c->value[3][lane] = w.pressure;
  }
}

// A bad state gets a NaN density: rounding or averaging could otherwise hide it from the reduction.
INLINE primitive state_of_lane(const point_states *c, int lane) {
  const bool positive = c->value[0][lane] > 0 && c->value[3][lane] > 0;
  const primitive w = {positive ? (real)c->value[0][lane] : (real)NAN, (real)c->value[1][lane],
                       (real)c->value[2][lane], (real)c->value[3][lane]};
  return w;
}

// `averaged` says whether there are several samples; a constant there drops the other path.
INLINE void initialize_cells(const subdomain *sub, gas g, const planes *p,
                             const initial_condition *s, bool averaged, int i, int stride, int j) {
  points at = {{0}, 0, 0, i, stride, sub->first_row + j};
  exact_sum sums[FORMULA_LANES][STATE_SIZE] = {{{0, 0}}};
  bool changed[FORMULA_LANES] = {false};
  const int samples = averaged ? s->samples : 1, count = samples * samples;
  point_states c;
  int sample = 0;
  do {
    move_to_sample(&sub->grid, sample, samples, &at);
    apply_base(sub, p, s, &at, &c);
    apply_regions(&s->formulas, s->regions, &at, &c);
    EACH_LANE changed[lane] |= c.top[lane] >= 0 || s->base != BASE_PLANES;
    if (averaged) {
      EACH_LANE {
        const conserved u = to_conserved(g, state_of_lane(&c, lane));
        add_term(&sums[lane][0], u.density);
        add_term(&sums[lane][1], u.momentum_x);
        add_term(&sums[lane][2], u.momentum_y);
        add_term(&sums[lane][3], u.energy);
      }
    }
  } while (++sample < count);

  EACH_LANE {
    if (i + lane * stride >= sub->grid.nx || !changed[lane])
      continue;
    const exact_sum *sum = sums[lane];
    const conserved mean = {mean_of(sum[0], count), mean_of(sum[1], count), mean_of(sum[2], count),
                            mean_of(sum[3], count)};
    store_cell(p, cell_offset(sub, i + lane * stride, j),
               averaged ? cell_from_conserved(g, mean)
                        : cell_from_primitive(g, state_of_lane(&c, lane)));
  }
}

#endif
