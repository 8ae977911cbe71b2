// Regions of an initial condition, or segments of a boundary: each overrides those before it.
#ifndef FLOWINIT_FORMULA_REGIONS_H
#define FLOWINIT_FORMULA_REGIONS_H

#include "formula/interpreter.h"
#include "grid/grid.h"

typedef struct {
  double value[FORMULA_LANES][POINT_VALUES];
  int top[FORMULA_LANES]; // the last region that covered each point, or -1
  change_fault fault;     // of the last change
} point_states;

// These functions take a mixture, or NULL if the regions are plain. A constant NULL drops all code
// but that for the first four values, which then stay in a GPU's registers.
#define EACH_VALUE(m) UNROLL for (int v = 0; v < POINT_VALUES; v++) if (v < STATE_SIZE || (m))

// The first gas at rest, with no density or pressure yet.
INLINE void clear_states(const gas_mixture *m, point_states *c) {
  EACH_LANE {
    EACH_VALUE(m) { c->value[lane][v] = v == 0 || v == 3 ? (double)NAN : v == FIRST_FRACTION; }
    c->top[lane] = -1;
  }
  c->fault = SOUND_CHANGE;
}

INLINE void apply_shock_tube(const gas_mixture *m, const shock_tube *tube, const points *at,
                             point_states *c) {
  EACH_LANE {
    const bool left = is_left_of(tube, at->x[lane], at->y);
    EACH_VALUE(m) { c->value[lane][v] = left ? tube->left[v] : tube->right[v]; }
  }
}

INLINE void set_plain_values(const program *formulas, int index, const points *at,
                             point_states *c) {
  double result[FORMULA_LANES];
  for (int v = 0; v < STATE_SIZE; v++) {
    const span code = formulas->regions[index].value[v];
    if (code.count == 0)
      continue;
    evaluate(formulas, code, at, result);
    // Indexing by `v` itself would push the states out of a GPU's registers.
    UNROLL for (int slot = 0; slot < STATE_SIZE; slot++) {
      if (slot == v)
        EACH_LANE c->value[lane][slot] =
            c->top[lane] == index ? result[lane] : c->value[lane][slot];
    }
  }
}

// All of a region's formulas read the state from before it.
VECTOR_ROUTINE void change_states(const gas_mixture *m, const program *formulas, int index,
                                  const points *at, point_states *c) {
  double given[FORMULA_LANES][GIVEN_VALUES] = {{0}}, result[FORMULA_LANES];
  unsigned mask = 0;
  for (int v = 0; v < GIVEN_VALUES; v++) {
    const span code = formulas->regions[index].value[v];
    if (code.count == 0)
      continue;
    evaluate(formulas, code, at, result);
    EACH_LANE given[lane][v] = result[lane];
    mask |= 1U << v;
  }
  EACH_LANE {
    if (c->top[lane] == index)
      c->fault = change_state(m, mask, given[lane], c->value[lane]);
  }
}

// A `where` that is NaN makes the density NaN, so that it is reported rather than guessed at.
// Returns whether that happened in the first lane.
INLINE bool apply_region(const gas_mixture *m, const program *formulas, int index, points *at,
                         point_states *c) {
  const span where = formulas->regions[index].where;
  double result[FORMULA_LANES];
  bool covers_any = where.count == 0;
  bool is_undefined[FORMULA_LANES] = {false};
  at->gases = m;
  at->states = m ? (const double(*)[POINT_VALUES])c->value : NULL;
  if (covers_any) {
    EACH_LANE c->top[lane] = index;
  } else {
    evaluate(formulas, where, at, result);
    EACH_LANE {
      c->top[lane] = result[lane] != 0 ? index : c->top[lane];
      covers_any |= result[lane] != 0;
      is_undefined[lane] = isnan(result[lane]);
    }
  }
  if (!covers_any)
    return false;
  if (m)
    change_states(m, formulas, index, at, c);
  else
    set_plain_values(formulas, index, at, c);
  EACH_LANE c->value[lane][0] = is_undefined[lane] ? (double)NAN : c->value[lane][0];
  return is_undefined[0];
}

// Places `at` on sample number `sample` of its cells, counting along x first.
INLINE void move_to_sample(const mesh *grid, int sample, int samples, points *at) {
  const int across = sample % samples, up = sample / samples;
  const double middle = 0.5 * (samples - 1);
  EACH_LANE at->x[lane] = cell_x(grid, at->i + lane * at->i_stride, (across - middle) / samples);
  at->y = cell_y(grid, at->j, (up - middle) / samples);
}

#endif
