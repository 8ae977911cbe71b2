// A row's totals, fastest signal and first bad cell. Every back end surveys a row as SURVEY_LANES
// interleaved parts and merges them in the same halving order, so the totals have the same bits.
#ifndef FLOWINIT_SURVEY_H
#define FLOWINIT_SURVEY_H

#include "cells.h"

enum { SURVEY_LANES = 32 };

INLINE row_survey merge_surveys(row_survey a, row_survey b) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) a.total[v] += b.total[v];
  a.speed = a.speed > b.speed ? a.speed : b.speed;
  a.first_bad = a.first_bad < b.first_bad ? a.first_bad : b.first_bad;
  return a;
}

INLINE row_survey empty_survey(int nx) {
  const row_survey none = {{0, 0, 0, 0}, 0, nx};
  return none;
}

INLINE row_survey survey_cell(gas g, conserved u, int i, int nx) {
  const real speed = signal_speed(g, u);
  const row_survey one = {
      {u.density, u.momentum_x, u.momentum_y, u.energy}, speed, speed < (real)INFINITY ? nx : i};
  return one;
}

#endif
