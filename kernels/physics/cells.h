// Reading and writing single cells of the planes.
#ifndef FLOWINIT_CELLS_H
#define FLOWINIT_CELLS_H

#include "ideal_gas.h"

INLINE ptrdiff_t cell_offset(const subdomain *sub, int i, int j) {
  return j * (ptrdiff_t)(sub->pitch / sizeof(real)) + i;
}

INLINE real *value_at(const planes *p, int which, ptrdiff_t offset) {
  return (real *)p->field[which] + offset;
}

INLINE conserved load_conserved(const planes *p, ptrdiff_t at) {
  const conserved u = {*value_at(p, DENSITY, at), *value_at(p, MOMENTUM_X, at),
                       *value_at(p, MOMENTUM_Y, at), *value_at(p, TOTAL_ENERGY, at)};
  return u;
}

INLINE primitive load_primitive(const planes *p, ptrdiff_t at) {
  const primitive w = {*value_at(p, DENSITY, at), *value_at(p, VELOCITY_X, at),
                       *value_at(p, VELOCITY_Y, at), *value_at(p, PRESSURE, at)};
  return w;
}

// `first` is 0 for the conserved planes, and STATE_SIZE for the four that a step writes.
INLINE void store_conserved(const planes *p, int first, ptrdiff_t at, conserved u) {
  *value_at(p, first + DENSITY, at) = u.density;
  *value_at(p, first + MOMENTUM_X, at) = u.momentum_x;
  *value_at(p, first + MOMENTUM_Y, at) = u.momentum_y;
  *value_at(p, first + TOTAL_ENERGY, at) = u.energy;
}

INLINE void store_cell(const planes *p, ptrdiff_t at, cell c) {
  UNROLL for (int f = 0; f < FLOW_FIELDS; f++) * value_at(p, f, at) = c.value[f];
}

// Computes the four fields that `known` leaves out.
INLINE void derive_cell(gas g, const planes *p, ptrdiff_t at, variable_set known) {
  cell c;
  if (known == CONSERVED_VARIABLES) {
    c = cell_from_conserved(g, load_conserved(p, at));
    *value_at(p, VELOCITY_X, at) = c.value[VELOCITY_X];
    *value_at(p, VELOCITY_Y, at) = c.value[VELOCITY_Y];
    *value_at(p, PRESSURE, at) = c.value[PRESSURE];
  } else {
    c = cell_from_primitive(g, load_primitive(p, at));
    *value_at(p, MOMENTUM_X, at) = c.value[MOMENTUM_X];
    *value_at(p, MOMENTUM_Y, at) = c.value[MOMENTUM_Y];
    *value_at(p, TOTAL_ENERGY, at) = c.value[TOTAL_ENERGY];
  }
  *value_at(p, SOUND_SPEED, at) = c.value[SOUND_SPEED];
}

#endif
