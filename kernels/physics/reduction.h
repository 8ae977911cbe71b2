// A row's totals, fastest signal and first bad cell. Every back end reduces a row as
// REDUCTION_LANES interleaved parts and merges them in the same halving order, so the totals have
// the same bits.
#ifndef FLOWINIT_REDUCTION_H
#define FLOWINIT_REDUCTION_H

#include "cells.h"

enum { REDUCTION_LANES = 32 };

INLINE row_reduction merge_reductions(row_reduction a, row_reduction b) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) a.total[v] += b.total[v];
  a.speed = a.speed > b.speed ? a.speed : b.speed;
  a.cancellation = a.cancellation > b.cancellation ? a.cancellation : b.cancellation;
  a.first_bad = a.first_bad < b.first_bad ? a.first_bad : b.first_bad;
  return a;
}

INLINE row_reduction empty_reduction(int nx) {
  const row_reduction none = {{0, 0, 0, 0}, 0, 0, nx};
  return none;
}

INLINE row_reduction reduce_cell(gas g, conserved u, int i, int nx) {
  const real speed = signal_speed(g, u);
  const bool is_good = speed < (real)INFINITY;
  const real internal = g.energy_per_pressure * to_primitive(g, u, reciprocal(u.density)).pressure;
  const row_reduction one = {{u.density, u.momentum_x, u.momentum_y, u.energy},
                             speed,
                             is_good ? u.energy * reciprocal(internal) : 0,
                             is_good ? nx : i};
  return one;
}

#endif
