// A row's totals, fastest signal and first bad cell. Every back end reduces a row as
// REDUCTION_LANES interleaved parts and merges them in the same halving order, so the totals have
// the same bits.
#ifndef FLOWINIT_REDUCTION_H
#define FLOWINIT_REDUCTION_H

#include "cells.h"

enum { REDUCTION_LANES = 32 };

// A step leaves a fraction only slightly below 0, so one further down was given so.
#define LEAST_FRACTION (-0.01)

// Over the totals that a mixture has. Unrolled, they stay in a GPU's registers.
#define EACH_TOTAL(m)                                                                              \
  UNROLL for (int v = 0; v < STATE_SIZE + MAX_CARRIED; v++) if (v < STATE_SIZE + carried_count(m))

INLINE void merge_extremes(row_reduction *into, double speed, double diffusive, double cancellation,
                           int64_t first_bad) {
  into->speed = into->speed > speed ? into->speed : speed;
  into->diffusive_speed = into->diffusive_speed > diffusive ? into->diffusive_speed : diffusive;
  into->cancellation = into->cancellation > cancellation ? into->cancellation : cancellation;
  into->first_bad = into->first_bad < first_bad ? into->first_bad : first_bad;
}

INLINE void merge_reductions(const gas_mixture *m, row_reduction *into,
                             const row_reduction *other) {
  EACH_TOTAL(m) { into->total[v] += other->total[v]; }
  merge_extremes(into, other->speed, other->diffusive_speed, other->cancellation, other->first_bad);
}

INLINE row_reduction empty_reduction(int nx) {
  const row_reduction none = {{0}, 0, 0, 0, nx};
  return none;
}

INLINE void reduce_cell(const subdomain *sub, gas first, const planes *p, int i, int j,
                        row_reduction *into) {
  const gas_mixture *m = &sub->mixture;
  const ptrdiff_t at = cell_offset(sub, i, j);
  const double share = gas_share(sub, at);
  if (share == 0)
    return;
  const gas g = gas_in_cell(m, first, p, at);
  const conserved u = load_conserved(p, at);
  const real speed = limiting_speed_at(sub, first, p, at);
  bool is_good = speed < (real)INFINITY;
  EACH_TOTAL(m) {
    const real value =
        v < STATE_SIZE ? *value_at(p, v, at) : carried_density(m, p, v - STATE_SIZE, at);
    into->total[v] += share * value;
    if (v >= STATE_SIZE)
      is_good &= magnitude(value) < (real)INFINITY &&
                 (v - STATE_SIZE >= first_tracer_of(m) || value > (real)LEAST_FRACTION * u.density);
  }
  const real internal = g.energy_per_pressure * to_primitive(g, u, reciprocal(u.density)).pressure;
  merge_extremes(into, speed, is_good && diffuses(&sub->transport) ? speed - signal_speed(g, u) : 0,
                 is_good ? u.energy * reciprocal(internal) : 0, is_good ? sub->grid.nx : i);
}

#endif
