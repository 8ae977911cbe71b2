// How the values that a config gives change the state at a point: its POINT_VALUES, in double
// precision. Bit v of a mask stands for value v.
#ifndef FLOWINIT_FORMULA_GIVEN_STATE_H
#define FLOWINIT_FORMULA_GIVEN_STATE_H

#include "gas/mixture.h"
#include "routine/functions.h"

enum { FRACTION_BITS = ((1 << MAX_GASES) - 1) << FIRST_FRACTION };
#define FRACTION_SLACK 1e-6        // for fractions that were rounded when they were typed
#define STORED_FRACTION_SLACK 1e-3 // for those that steps may have left
#define FRACTION_RULE                                                                              \
  "the fractions must not be negative or sum past 1, and if all are given must sum to 1"

INLINE bool gives(unsigned mask, int v) { return mask >> v & 1; }

// The first gas takes what the others leave. If it is given itself, those not given share the rest
// as they did before, or else the earliest takes it. Returns whether the result is a mixture.
INLINE bool set_fractions(int gases, unsigned mask, const double *given, double *fractions,
                          double slack) {
  double rest = 1, free_share = 0;
  int taker = -1;
  bool is_valid = true;
  for (int k = gases - 1; k >= 0; k--) {
    const bool is_free = !gives(mask, k) && (k == 0 || gives(mask, 0));
    fractions[k] = gives(mask, k) ? given[k] : fractions[k];
    is_valid &= is_free || fractions[k] >= -slack;
    rest -= is_free ? 0 : fractions[k];
    free_share += is_free ? fractions[k] : 0;
    taker = is_free ? k : taker;
  }
  for (int k = 1; k < gases && taker > 0; k++)
    if (!gives(mask, k))
      fractions[k] = free_share > 0 ? rest * (fractions[k] / free_share) : k == taker ? rest : 0;
  fractions[0] = 1;
  for (int k = 1; k < gases; k++)
    fractions[0] -= fractions[k];
  return is_valid && rest >= -slack && (taker >= 0 || rest <= slack);
}

// The cosine and sine of an angle in degrees: exact along the axes, and equal on the diagonals.
INLINE void direction_of(double degrees, double *x, double *y) {
  const double quarters = floor(degrees / 90 + 0.5), rest = degrees - 90 * quarters;
  const double radians = rest * 0.017453292519943295, diagonal = 0.7071067811865476;
  const double along = fabs(rest) == 45 ? diagonal : cosine(reduce_moderate_angle(radians));
  const double across =
      fabs(rest) == 45 ? copysign(diagonal, rest) : sine(radians, reduce_moderate_angle(radians));
  const double turn = floored_mod(quarters, 4);
  *x = turn == 0 ? along : turn == 1 ? -across : turn == 2 ? -along : across;
  *y = turn == 0 ? across : turn == 1 ? along : turn == 2 ? -across : -along;
}

// The Rankine-Hugoniot conditions (Toro, section 3.1.3), for a Mach number M relative to the gas:
//
//     p' / p = 1 + 2 gamma (M^2 - 1) / (gamma + 1),    |u' - u| = 2 c (M - 1 / M) / (gamma + 1),
//     rho' / rho = (gamma + 1) M^2 / ((gamma - 1) M^2 + 2).
INLINE void pass_shock(double gamma, double mach, double degrees, double *state) {
  const double push = 2 * sqrt(gamma * state[3] / state[0]) * (mach - 1 / mach) / (gamma + 1);
  double x, y;
  direction_of(degrees, &x, &y);
  state[0] *= (gamma + 1) * mach * mach / ((gamma - 1) * mach * mach + 2);
  state[1] += push * x;
  state[2] += push * y;
  state[3] *= 1 + 2 * gamma * (mach * mach - 1) / (gamma + 1);
}

typedef enum { SOUND_CHANGE, BAD_FRACTIONS, BAD_SHOCK_MACH, BAD_TRACER } change_fault;

// A new gas keeps the temperature, and a new temperature the pressure, unless enough else is given.
// A fault makes the density NaN.
OUT_OF_LINE change_fault change_state(const gas_mixture *m, unsigned mask, const double *given,
                                      double *state) {
  double *fractions = state + FIRST_FRACTION;
  const double temperature = gives(mask, TEMPERATURE)
                                 ? given[TEMPERATURE]
                                 : state[3] / (state[0] * mixed_gas_constant(m, fractions));
  change_fault fault = SOUND_CHANGE;
  if (mask & FRACTION_BITS && !set_fractions(m->gases, mask >> FIRST_FRACTION,
                                             given + FIRST_FRACTION, fractions, FRACTION_SLACK))
    fault = BAD_FRACTIONS;
  for (int v = 0; v < POINT_VALUES; v++) {
    state[v] = gives(mask & ~FRACTION_BITS, v) ? given[v] : state[v];
    fault = v >= FIRST_TRACER && !(fabs(state[v]) < (double)INFINITY) ? BAD_TRACER : fault;
  }
  if ((gives(mask, TEMPERATURE) || (mask & FRACTION_BITS && !isnan(temperature))) &&
      !(gives(mask, 0) && gives(mask, 3))) {
    const double pressure_per_density = mixed_gas_constant(m, fractions) * temperature;
    if (gives(mask, 0) || (isnan(state[3]) && !gives(mask, 3)))
      state[3] = state[0] * pressure_per_density;
    else
      state[0] = state[3] / pressure_per_density;
  }
  if (gives(mask, SHOCK_MACH)) {
    pass_shock(gamma_of(m, fractions), given[SHOCK_MACH],
               gives(mask, SHOCK_ANGLE) ? given[SHOCK_ANGLE] : 0, state);
    fault = given[SHOCK_MACH] >= 1 ? fault : BAD_SHOCK_MACH;
  }
  state[0] = fault == SOUND_CHANGE ? state[0] : (double)NAN;
  return fault;
}

// A field of that state, for a formula that reads it.
OUT_OF_LINE double field_of_state(const gas_mixture *m, const double *state, int which) {
  const double energy_per_pressure = mixed_energy_per_pressure(m, state + FIRST_FRACTION);
  const int k = (which - FLOW_FIELDS) / 2;
  switch (which) {
  case DENSITY: return state[0];
  case MOMENTUM_X:
  case MOMENTUM_Y: return state[0] * state[which];
  case TOTAL_ENERGY:
    return energy_per_pressure * state[3] +
           0.5 * state[0] * (state[1] * state[1] + state[2] * state[2]);
  case VELOCITY_X:
  case VELOCITY_Y:
  case PRESSURE: return state[which - VELOCITY_X + 1];
  case SOUND_SPEED: return sqrt((1 + 1 / energy_per_pressure) * state[3] / state[0]);
  default:
    return which % 2           ? state[value_of_scalar(m, k)]
           : is_per_mass(m, k) ? state[0] * state[value_of_scalar(m, k)]
                               : energy_per_pressure;
  }
}

// In the run's precision. A bad state gets a NaN density: rounding or averaging could otherwise
// hide it from the reduction.
INLINE mixed_primitive rounded_mixed_state(const gas_mixture *m, const double *state) {
  mixed_primitive w = {rounded_state(state)};
  w.flow.density = state[0] > 0 && state[3] > 0 ? w.flow.density : (real)NAN;
  EACH_SCALAR_OF(m)
  w.scalars[k] = (real)(is_per_mass(m, k) ? state[value_of_scalar(m, k)]
                                          : mixed_energy_per_pressure(m, state + FIRST_FRACTION));
  return w;
}

#endif
