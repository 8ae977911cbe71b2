// The initial state of FORMULA_LANES cells of a row: columns i, i + stride, ...
#ifndef FLOWINIT_PAINT_H
#define FLOWINIT_PAINT_H

#include "cells.h"
#include "layers.h"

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

INLINE void paint_base(const band *b, const planes *p, const scene *s, const points *at,
                       canvas *c) {
  clear_canvas(c);
  if (s->base == BASE_SHOCK_TUBE)
    paint_shock_tube(&s->tube, at, c);
  if (s->base != BASE_PLANES)
    return;
  EACH_LANE {
    const int i = at->i + lane * at->i_stride;
    if (i >= b->grid.nx)
      continue;
    const primitive w = load_primitive(p, cell_offset(b, i, at->j - b->first_row));
    c->value[0][lane] = w.density;
    c->value[1][lane] = w.velocity_x;
    c->value[2][lane] = w.velocity_y;
    c->value[3][lane] = w.pressure;
  }
}

// A bad state gets a NaN density: rounding or averaging could otherwise hide it from the survey.
INLINE primitive painted_state(const canvas *c, int lane) {
  const bool positive = c->value[0][lane] > 0 && c->value[3][lane] > 0;
  const primitive w = {positive ? (real)c->value[0][lane] : (real)NAN, (real)c->value[1][lane],
                       (real)c->value[2][lane], (real)c->value[3][lane]};
  return w;
}

// `averaged` says whether the scene has several samples; a constant there drops the other path.
INLINE void paint_cells(const band *b, gas g, const planes *p, const scene *s, bool averaged, int i,
                        int stride, int j) {
  points at = {{0}, 0, 0, i, stride, b->first_row + j};
  exact_sum sums[FORMULA_LANES][STATE_SIZE] = {{{0, 0}}};
  bool changed[FORMULA_LANES] = {false};
  const int samples = averaged ? s->samples : 1, count = samples * samples;
  canvas c;
  int sample = 0;
  do {
    move_to_sample(&b->grid, sample, samples, &at);
    paint_base(b, p, s, &at, &c);
    paint_layers(&s->formulas, s->regions, &at, &c);
    EACH_LANE changed[lane] |= c.top[lane] >= 0 || s->base != BASE_PLANES;
    if (averaged) {
      EACH_LANE {
        const conserved u = to_conserved(g, painted_state(&c, lane));
        add_term(&sums[lane][0], u.density);
        add_term(&sums[lane][1], u.momentum_x);
        add_term(&sums[lane][2], u.momentum_y);
        add_term(&sums[lane][3], u.energy);
      }
    }
  } while (++sample < count);

  EACH_LANE {
    if (i + lane * stride >= b->grid.nx || !changed[lane])
      continue;
    const exact_sum *sum = sums[lane];
    const conserved mean = {mean_of(sum[0], count), mean_of(sum[1], count), mean_of(sum[2], count),
                            mean_of(sum[3], count)};
    store_cell(p, cell_offset(b, i + lane * stride, j),
               averaged ? cell_from_conserved(g, mean)
                        : cell_from_primitive(g, painted_state(&c, lane)));
  }
}

#endif
