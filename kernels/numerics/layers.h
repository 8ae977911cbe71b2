// Painting regions, or boundary segments, one over another.
#ifndef FLOWINIT_LAYERS_H
#define FLOWINIT_LAYERS_H

#include "formula.h"
#include "grid.h"

typedef struct {
  double value[STATE_SIZE][FORMULA_LANES]; // density, velocity_x, velocity_y, pressure
  int top[FORMULA_LANES];                  // the last layer that covered each point, or -1
} canvas;

// Gas at rest, with no density or pressure yet.
INLINE void clear_canvas(canvas *c) {
  EACH_LANE {
    c->value[0][lane] = c->value[3][lane] = (double)NAN;
    c->value[1][lane] = c->value[2][lane] = 0;
    c->top[lane] = -1;
  }
}

INLINE void paint_shock_tube(const shock_tube *tube, const points *at, canvas *c) {
  EACH_LANE {
    const bool left = is_left_of(tube, at->x[lane], at->y);
    UNROLL for (int v = 0; v < STATE_SIZE; v++) c->value[v][lane] =
        left ? tube->left[v] : tube->right[v];
  }
}

// A `where` that is NaN spoils the density, so that it is reported rather than guessed at.
INLINE void paint_layer(const program *formulas, int index, const points *at, canvas *c) {
  const layer *current = &formulas->layers[index];
  double result[FORMULA_LANES];
  bool covers_any = current->where.count == 0;
  bool spoiled[FORMULA_LANES] = {false};
  if (covers_any) {
    EACH_LANE c->top[lane] = index;
  } else {
    evaluate(formulas, current->where, at, result);
    EACH_LANE {
      c->top[lane] = result[lane] != 0 ? index : c->top[lane];
      covers_any |= result[lane] != 0;
      spoiled[lane] = isnan(result[lane]);
    }
  }
  if (!covers_any)
    return;
  for (int v = 0; v < STATE_SIZE; v++) {
    const span formula = current->value[v];
    if (formula.count == 0)
      continue;
    evaluate(formulas, formula, at, result);
    // Indexing by `v` itself would push the canvas out of a GPU's registers.
    UNROLL for (int slot = 0; slot < STATE_SIZE; slot++) {
      if (slot == v)
        EACH_LANE c->value[slot][lane] =
            c->top[lane] == index ? result[lane] : c->value[slot][lane];
    }
  }
  EACH_LANE c->value[0][lane] = spoiled[lane] ? (double)NAN : c->value[0][lane];
}

INLINE void paint_layers(const program *formulas, span layers, const points *at, canvas *c) {
  for (int n = 0; n < layers.count; n++)
    paint_layer(formulas, layers.first + n, at, c);
}

// Places `at` on sample number `sample` of its cells, counting along x first.
INLINE void move_to_sample(const mesh *grid, int sample, int samples, points *at) {
  const int across = sample % samples, up = sample / samples;
  const double middle = 0.5 * (samples - 1);
  EACH_LANE at->x[lane] = cell_x(grid, at->i + lane * at->i_stride, (across - middle) / samples);
  at->y = cell_y(grid, at->j, (up - middle) / samples);
}

#endif
