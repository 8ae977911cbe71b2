// Reading and writing single cells of the planes.
#ifndef FLOWINIT_CELLS_H
#define FLOWINIT_CELLS_H

#include "mixture.h"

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

INLINE gas gas_in_cell(const gas_mixture *m, gas first, const planes *p, ptrdiff_t at) {
  return has_gases(m) ? gas_with(first, *value_at(p, ENERGY_PER_PRESSURE, at)) : first;
}

INLINE mixed_conserved load_mixed(const gas_mixture *m, const planes *p, ptrdiff_t at) {
  mixed_conserved u = {load_conserved(p, at)};
  for (int k = 0; k < carried_count(m); k++)
    u.carried[k] = *value_at(p, carried_field(k), at);
  return u;
}

INLINE void store_mixed(const gas_mixture *m, const planes *p, ptrdiff_t at,
                        const mixed_conserved *u) {
  store_conserved(p, 0, at, u->flow);
  for (int k = 0; k < carried_count(m); k++)
    *value_at(p, carried_field(k), at) = u->carried[k];
}

// The mass of a gas or a tracer in a cell, per volume.
INLINE real carried_density(const gas_mixture *m, const planes *p, int k, ptrdiff_t at) {
  if (is_per_mass(m, k))
    return *value_at(p, carried_field(k), at);
  real rest = *value_at(p, DENSITY, at);
  for (int other = 1; other < m->gases; other++)
    rest -= *value_at(p, carried_field(other), at);
  return rest;
}

INLINE real carried_per_mass(const gas_mixture *m, const planes *p, int k, ptrdiff_t at) {
  return carried_density(m, p, k, at) / *value_at(p, DENSITY, at);
}

// The carried fields that `known` leaves out. The first gas is what the others leave, and fractions
// alone imply one temperature.
INLINE void derive_carried(const gas_mixture *m, const planes *p, ptrdiff_t at,
                           variable_set known) {
  double fractions[MAX_GASES] = {1};
  for (int k = 0; k < carried_count(m); k++) {
    real *per_mass = value_at(p, carried_field(k) + 1, at);
    if (known == CONSERVED_VARIABLES)
      *per_mass = carried_per_mass(m, p, k, at);
    else if (is_per_mass(m, k))
      *value_at(p, carried_field(k), at) = *per_mass * *value_at(p, DENSITY, at);
    if (k > 0 && k < m->gases)
      fractions[0] -= fractions[k] = *per_mass;
  }
  if (known == PRIMITIVE_VARIABLES && has_gases(m)) {
    *value_at(p, ENERGY_PER_PRESSURE, at) = (real)mixed_energy_per_pressure(m, fractions);
    *value_at(p, ENERGY_PER_PRESSURE + 1, at) = (real)fractions[0];
  }
}

// Computes the four Euler fields that `known` leaves out.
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

INLINE void derive_mixed_cell(const gas_mixture *m, gas first, const planes *p, ptrdiff_t at,
                              variable_set known) {
  derive_carried(m, p, at, known);
  derive_cell(gas_in_cell(m, first, p, at), p, at, known);
}

#endif
