// Reading and writing single cells of the planes.
#ifndef FLOWINIT_CELLS_H
#define FLOWINIT_CELLS_H

#include "geometry.h"
#include "transport.h"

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
  EACH_CARRIED_OF(m)
  u.carried[k] = *value_at(p, carried_field(k), at);
  return u;
}

INLINE void store_mixed(const gas_mixture *m, const planes *p, ptrdiff_t at,
                        const mixed_conserved *u) {
  store_conserved(p, 0, at, u->flow);
  EACH_CARRIED_OF(m)
  *value_at(p, carried_field(k), at) = u->carried[k];
}

INLINE real limiting_speed_at(const subdomain *sub, gas first, const planes *p, ptrdiff_t at) {
  if (is_solid(sub, at))
    return 0;
  if (!diffuses(&sub->transport))
    return signal_speed(gas_in_cell(&sub->mixture, first, p, at), load_conserved(p, at));
  const mixed_conserved u = load_mixed(&sub->mixture, p, at);
  return limiting_speed(sub, first, &u);
}

// The planes that a step writes, in the places of the conserved ones.
INLINE planes results_of(const planes *p) {
  planes results = *p;
  UNROLL for (int v = 0; v < STATE_SIZE; v++) results.field[v] = p->field[STATE_SIZE + v];
  UNROLL for (int k = 0; k < MAX_CARRIED; k++) results.field[carried_field(k)] =
      p->field[carried_field(k) + 1];
  return results;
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

// A solid cell's values only have to be finite. They are those of its gas brought to rest, or
// else 1.
INLINE void settle_solid_cell(const gas_mixture *m, gas first, const planes *p, ptrdiff_t at) {
  mixed_conserved u = load_mixed(m, p, at);
  bool is_sound = signal_speed(gas_carrying(m, first, u.carried), u.flow) < (real)INFINITY;
  EACH_CARRIED_OF(m) { is_sound &= magnitude(u.carried[k]) < (real)INFINITY; }
  if (!is_sound) {
    const mixed_primitive unit = {{1, 0, 0, 1}, {has_gases(m) ? first.energy_per_pressure : 0}};
    u = to_mixed_conserved(m, first, &unit);
  }
  const real x = u.flow.momentum_x, y = u.flow.momentum_y, per_mass = reciprocal(u.flow.density);
  u.flow.energy = fused((real)-0.5, x * (x * per_mass) + y * (y * per_mass), u.flow.energy);
  u.flow.momentum_x = u.flow.momentum_y = 0;
  store_mixed(m, p, at, &u);
}

INLINE void derive_any_cell(const subdomain *sub, gas first, const planes *p, ptrdiff_t at,
                            variable_set known) {
  const gas_mixture *m = &sub->mixture;
  if (known != SOLID_CELLS) {
    derive_carried(m, p, at, known);
    derive_cell(gas_in_cell(m, first, p, at), p, at, known);
  } else if (is_solid(sub, at)) {
    settle_solid_cell(m, first, p, at);
    derive_carried(m, p, at, CONSERVED_VARIABLES);
    derive_cell(gas_in_cell(m, first, p, at), p, at, CONSERVED_VARIABLES);
  }
}

#endif
