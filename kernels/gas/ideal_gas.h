// The ideal gas (Toro, section 1.2): conversions between a cell's descriptions.
//
//     E = p / (gamma - 1) + rho (u^2 + v^2) / 2,     c^2 = gamma p / rho
//
// In every kernel, x terms and y terms are rounded alike and then added, never fused with one
// another, so that transposing the grid only swaps operands that commute.
#ifndef FLOWINIT_GAS_IDEAL_GAS_H
#define FLOWINIT_GAS_IDEAL_GAS_H

#include "math/real.h"

typedef struct {
  real gamma, root_gamma, gamma_less_one, energy_per_pressure;
  real weight_x, weight_y; // of each direction in the signal speed
} gas;

typedef struct {
  real density, velocity_x, velocity_y, pressure;
} primitive;

typedef struct {
  real density, momentum_x, momentum_y, energy;
} conserved;

typedef struct {
  real value[FLOW_FIELDS];
} cell;

// For the host, where no grid gives the directions their weights.
INLINE gas gas_of_gamma(double gamma) {
  const gas g = {(real)gamma, (real)sqrt(gamma), (real)(gamma - 1), (real)(1 / (gamma - 1)), 0, 0};
  return g;
}

INLINE gas first_gas(const context *ctx) {
  const parameters *p = &ctx->parameters;
  const gas g = {p->gamma.IN_REAL,
                 p->root_gamma.IN_REAL,
                 p->gamma_less_one.IN_REAL,
                 p->energy_per_pressure.IN_REAL,
                 ctx->patch.weights[0].IN_REAL,
                 ctx->patch.weights[1].IN_REAL};
  return g;
}

INLINE primitive rounded_state(const double *state) {
  const primitive w = {(real)state[0], (real)state[1], (real)state[2], (real)state[3]};
  return w;
}

INLINE real total_energy(gas g, primitive w) {
  const real speed_squared = w.velocity_x * w.velocity_x + w.velocity_y * w.velocity_y;
  return fused((real)0.5 * w.density, speed_squared, g.energy_per_pressure * w.pressure);
}

INLINE conserved to_conserved(gas g, primitive w) {
  const conserved u = {w.density, w.density * w.velocity_x, w.density * w.velocity_y,
                       total_energy(g, w)};
  return u;
}

// `specific_volume` is the reciprocal of the density, which callers have other uses for.
INLINE primitive to_primitive(gas g, conserved u, real specific_volume) {
  const real velocity_x = u.momentum_x * specific_volume,
             velocity_y = u.momentum_y * specific_volume;
  const real twice_kinetic = u.momentum_x * velocity_x + u.momentum_y * velocity_y;
  const primitive w = {u.density, velocity_x, velocity_y,
                       g.gamma_less_one * fused((real)-0.5, twice_kinetic, u.energy)};
  return w;
}

INLINE real sound_speed_squared(gas g, real pressure, real specific_volume) {
  return g.gamma * (pressure * specific_volume);
}

// The speed that limits the time step. Infinite for a cell that is not physical.
INLINE real signal_speed(gas g, conserved u) {
  const real specific_volume = reciprocal(u.density);
  const primitive w = to_primitive(g, u, specific_volume);
  const real squared = sound_speed_squared(g, w.pressure, specific_volume),
             sound = square_root(squared);
  const real speed = (magnitude(w.velocity_x) + sound) * g.weight_x +
                     (magnitude(w.velocity_y) + sound) * g.weight_y;
  const int physical = (u.density > REAL_TINY) & (squared > REAL_TINY) & (speed < 1 / REAL_TINY);
  return physical ? speed : (real)INFINITY;
}

INLINE cell whole_cell(gas g, conserved u, primitive w) {
  const real sound = square_root(sound_speed_squared(g, w.pressure, reciprocal(w.density)));
  const cell c = {{u.density, u.momentum_x, u.momentum_y, u.energy, w.velocity_x, w.velocity_y,
                   w.pressure, sound}};
  return c;
}

INLINE cell cell_from_primitive(gas g, primitive w) { return whole_cell(g, to_conserved(g, w), w); }

INLINE cell cell_from_conserved(gas g, conserved u) {
  return whole_cell(g, u, to_primitive(g, u, reciprocal(u.density)));
}

// Member by member, so that a loop of these vectorises.
INLINE primitive either_state(bool is_first, primitive first, primitive second) {
  const primitive w = {
      is_first ? first.density : second.density, is_first ? first.velocity_x : second.velocity_x,
      is_first ? first.velocity_y : second.velocity_y, is_first ? first.pressure : second.pressure};
  return w;
}

#endif
