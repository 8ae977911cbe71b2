// Ghost states for sides that gas passes through. They are written for a right side, so a positive
// velocity_x leaves. The Riemann solver then lets each wave take its state from the proper side.
//
// Along a sound wave that comes to the side from within, p + rho c u is constant (Thompson 1987).
// Gas that leaves keeps its entropy and its velocity along the side.
#ifndef FLOWINIT_BOUNDARY_OPEN_SIDES_H
#define FLOWINIT_BOUNDARY_OPEN_SIDES_H

#include "gas/ideal_gas.h"
#include "math/power.h"

INLINE double sound_speed_of(gas g, primitive w) {
  return sqrt((double)g.gamma * w.pressure / w.density);
}

INLINE primitive at_same_entropy(gas g, primitive w, real pressure) {
  w.density *= (real)power((double)pressure / w.pressure, 1.0 / g.gamma);
  w.pressure = pressure;
  return w;
}

// In a supersonic stream, waves leave at any slant up to that of a steady one. Behind a shock with
// this pressure, whose normal is n and whose speed into the far gas is a, the velocity has jumped
// by -n (p - p_far) / (rho a); and it is steady if u_far . n = a. The side keeps the normal
// velocity between that and the velocity behind a shock that comes square on.
INLINE bool follow_slanting_wave(gas g, primitive *ghost, primitive far) {
  const double rise = (double)ghost->pressure - far.pressure;
  const double speed_squared =
      (double)far.velocity_x * far.velocity_x + (double)far.velocity_y * far.velocity_y;
  const double shock_squared =
      ((double)g.gamma * far.pressure + 0.5 * (1.0 + g.gamma) * rise) / far.density;
  if (!(speed_squared > shock_squared) ||
      speed_squared * far.density < (double)g.gamma * far.pressure)
    return false;
  const double shock = sqrt(shock_squared), jump = rise / (far.density * shock);
  const double slant = (fabs((double)far.velocity_y) * sqrt(speed_squared - shock_squared) -
                        far.velocity_x * shock) /
                       speed_squared;
  const double steady = far.velocity_x + slant * jump, square_on = far.velocity_x + jump;
  ghost->velocity_x =
      (real)fmin(fmax((double)ghost->velocity_x, fmin(steady, square_on)), fmax(steady, square_on));
  return slant > 0;
}

// Only the wave that comes in is that of the far state.
INLINE primitive open_side_state(gas g, primitive inside, gas far_gas, primitive far) {
  if (inside.velocity_x > sound_speed_of(g, inside))
    return inside;
  if (!(inside.velocity_x > 0))
    return far;
  primitive slanting = inside;
  if (follow_slanting_wave(far_gas, &slanting, far))
    return slanting;
  primitive ghost = at_same_entropy(g, inside, far.pressure);
  ghost.velocity_x = far.velocity_x;
  return ghost;
}

// Gas that has flowed from rest to this speed at constant entropy, with
// T / T0 = 1 - (gamma - 1) q^2 / (2 c0^2).
INLINE primitive drawn_from_rest(gas g, primitive rest, double speed) {
  const double mach = speed / sound_speed_of(g, rest),
               cooling = 1 - 0.5 * g.gamma_less_one * mach * mach;
  const double thinning = power(cooling, g.energy_per_pressure);
  const primitive w = {(real)(rest.density * thinning), (real)-speed, 0,
                       (real)(rest.pressure * thinning * cooling)};
  return w;
}

// Gas at rest beyond the side. What leaves does so at its pressure. What enters takes one Newton
// step toward the speed at which the two pressures meet, which is exact once the flow is steady.
INLINE primitive reservoir_state(gas g, primitive inside, gas stored, primitive rest) {
  const double sound = sound_speed_of(g, inside), impedance = inside.density * sound;
  if (inside.velocity_x > sound)
    return inside;
  const double invariant = inside.pressure + impedance * inside.velocity_x;
  if (invariant > rest.pressure) {
    primitive ghost = at_same_entropy(g, inside, rest.pressure);
    ghost.velocity_x = (real)((invariant - rest.pressure) / impedance);
    return ghost;
  }
  const double choked = sound_speed_of(stored, rest) * sqrt(2 / (1.0 + stored.gamma));
  const double guess = fmin(fmax(-(double)inside.velocity_x, 0.0), choked);
  const primitive drawn = drawn_from_rest(stored, rest, guess);
  const double speed = guess + (drawn.pressure - (invariant + impedance * guess)) /
                                   (impedance + drawn.density * guess);
  return drawn_from_rest(stored, rest, fmin(fmax(speed, 0.0), choked));
}

// What flows back in is the gas that left, brought to rest at the outlet's pressure.
INLINE primitive outlet_state(gas g, primitive inside, real pressure) {
  return reservoir_state(g, inside, g, at_same_entropy(g, inside, pressure));
}

#endif
