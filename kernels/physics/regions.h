// Regions of an initial condition, or segments of a boundary: each overrides those before it.
#ifndef FLOWINIT_REGIONS_H
#define FLOWINIT_REGIONS_H

#include "formula.h"
#include "grid.h"

typedef struct {
  double value[STATE_SIZE][FORMULA_LANES]; // density, velocity_x, velocity_y, pressure
  int top[FORMULA_LANES];                  // the last region that covered each point, or -1
} point_states;

// Gas at rest, with no density or pressure yet.
INLINE void clear_states(point_states *c) {
  EACH_LANE {
    c->value[0][lane] = c->value[3][lane] = (double)NAN;
    c->value[1][lane] = c->value[2][lane] = 0;
    c->top[lane] = -1;
  }
}

INLINE void apply_shock_tube(const shock_tube *tube, const points *at, point_states *c) {
  EACH_LANE {
    const bool left = is_left_of(tube, at->x[lane], at->y);
    UNROLL for (int v = 0; v < STATE_SIZE; v++) c->value[v][lane] =
        left ? tube->left[v] : tube->right[v];
  }
}

// A `where` that is NaN makes the density NaN, so that it is reported rather than guessed at.
// Returns whether that happened in the first lane.
INLINE bool apply_region(const program *formulas, int index, const points *at, point_states *c) {
  const compiled_region *current = &formulas->regions[index];
  double result[FORMULA_LANES];
  bool covers_any = current->where.count == 0;
  bool is_undefined[FORMULA_LANES] = {false};
  if (covers_any) {
    EACH_LANE c->top[lane] = index;
  } else {
    evaluate(formulas, current->where, at, result);
    EACH_LANE {
      c->top[lane] = result[lane] != 0 ? index : c->top[lane];
      covers_any |= result[lane] != 0;
      is_undefined[lane] = isnan(result[lane]);
    }
  }
  if (!covers_any)
    return false;
  for (int v = 0; v < STATE_SIZE; v++) {
    const span code = current->value[v];
    if (code.count == 0)
      continue;
    evaluate(formulas, code, at, result);
    // Indexing by `v` itself would push the states out of a GPU's registers.
    UNROLL for (int slot = 0; slot < STATE_SIZE; slot++) {
      if (slot == v)
        EACH_LANE c->value[slot][lane] =
            c->top[lane] == index ? result[lane] : c->value[slot][lane];
    }
  }
  EACH_LANE c->value[0][lane] = is_undefined[lane] ? (double)NAN : c->value[0][lane];
  return is_undefined[0];
}

INLINE void apply_regions(const program *formulas, span regions, const points *at,
                          point_states *c) {
  for (int n = 0; n < regions.count; n++)
    apply_region(formulas, regions.first + n, at, c);
}

// Places `at` on sample number `sample` of its cells, counting along x first.
INLINE void move_to_sample(const mesh *grid, int sample, int samples, points *at) {
  const int across = sample % samples, up = sample / samples;
  const double middle = 0.5 * (samples - 1);
  EACH_LANE at->x[lane] = cell_x(grid, at->i + lane * at->i_stride, (across - middle) / samples);
  at->y = cell_y(grid, at->j, (up - middle) / samples);
}

#endif
