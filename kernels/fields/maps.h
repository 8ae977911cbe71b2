// A map follows a quantity in each cell over every step. Integrals are by the trapezoidal rule, and
// the step that holds a map's start counts from there, along the line between its ends.
#ifndef FLOWINIT_FIELDS_MAPS_H
#define FLOWINIT_FIELDS_MAPS_H

#include "fields/quantity.h"

typedef struct {
  span code;
  map_kind kind;
  double from;
  double *last; // for an integral or a mean: the quantity as it last stood, laid out as the map is
} map_rule;

// With a clock, it takes in the step that leads there, if that was good. Otherwise it takes in a
// state that no step made.
typedef struct {
  evaluation when;
  bool starts_anew;
  int count;
  map_rule rules[MAX_MAPS];
} update_maps_arguments;

INLINE void update_extreme(const map_rule *rule, bool starts_anew, bool counts, const int *columns,
                           int width, const double *values, double *map) {
  double before[FORMULA_LANES];
  EACH_LANE before[lane] = map[columns[lane]];
  EACH_LANE {
    const bool is_beyond =
        rule->kind == TIME_MAX ? !(values[lane] <= before[lane]) : !(values[lane] >= before[lane]);
    if (lane < width && (starts_anew || (counts && is_beyond && !isnan(before[lane]))))
      map[columns[lane]] = counts ? values[lane] : (double)NAN;
  }
}

// A mean is kept as such, so that the map itself is all that a restart needs.
INLINE void update_sum(const map_rule *rule, bool starts_anew, double start, double end,
                       const int *columns, int width, const double *values, double *map,
                       double *last) {
  const double span_of_time = end - fmax(start, rule->from),
               of_last = end > start ? 0.5 * span_of_time / (end - start) : 0,
               share = end > rule->from ? span_of_time / (end - rule->from) : 1;
  double sums[FORMULA_LANES], before[FORMULA_LANES];
  EACH_LANE sums[lane] = map[columns[lane]];
  EACH_LANE before[lane] = last[columns[lane]];
  EACH_LANE {
    const double mean =
        end > start ? values[lane] + of_last * (before[lane] - values[lane]) : values[lane];
    if (rule->kind == TIME_INTEGRAL)
      sums[lane] = starts_anew ? 0 : sums[lane] + (span_of_time > 0 ? span_of_time * mean : 0);
    else if (starts_anew)
      sums[lane] = span_of_time < 0 ? (double)NAN : mean;
    else if (span_of_time >= 0)
      sums[lane] = share == 1 ? mean : sums[lane] + share * (mean - sums[lane]);
    if (lane < width) {
      map[columns[lane]] = sums[lane];
      last[columns[lane]] = values[lane];
    }
  }
}

// The interpreter would wait for each value in turn.
INLINE void prefetch_cells(const context *ctx, const update_maps_arguments *a, const int *columns,
                           int j) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    EACH_LANE prefetch(value_at(&ctx->patch.planes, v, cell_offset(ctx, columns[lane], j)), true);
  }
  for (int n = 0; n < a->count; n++)
    EACH_LANE {
      prefetch(row_of_map(ctx, n, j) + columns[lane], true);
      if (a->rules[n].last)
        prefetch(a->rules[n].last + (ptrdiff_t)j * ctx->patch.grid.nx + columns[lane], true);
    }
}

INLINE void update_maps(const context *ctx, const update_maps_arguments *a, int i, int j) {
  const step_clock *clock = a->when.clock;
  if (clock && status_of(*clock) != STEP_GOOD)
    return;
  const int nx = ctx->patch.grid.nx, width = divide_up(nx - i, LANE_STRIDE);
  const double end = time_of(&a->when), start = clock ? clock[-1].time : end;
  int columns[FORMULA_LANES];
  EACH_LANE columns[lane] = least_int(i + lane * LANE_STRIDE, nx - 1);
  prefetch_cells(ctx, a, columns, j);
  for (int n = 0; n < a->count; n++) {
    const map_rule *rule = &a->rules[n];
    double values[FORMULA_LANES], *map = row_of_map(ctx, n, j);
    evaluate_quantity(ctx, rule->code, end, i, j, NULL, values);
    if (rule->last)
      update_sum(rule, a->starts_anew || end <= rule->from, start, end, columns, width, values, map,
                 rule->last + (ptrdiff_t)j * nx);
    else
      update_extreme(rule, a->starts_anew || start < rule->from || end == rule->from,
                     end >= rule->from, columns, width, values, map);
  }
}

#endif
