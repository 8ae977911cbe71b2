// Ghost states for sides that gas passes through. They are written for a right side, so a positive
// velocity_x leaves. The Riemann solver then lets each wave take its state from the proper side.
//
// Along a sound wave that comes to the side from within, p + rho c u is constant (Thompson 1987).
// Gas that leaves keeps its entropy and its velocity along the side.
//
// `open` is the share of the face that is no wall. That wave sees only the face's mean velocity.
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

// The mass that crosses, in unit time and area, a wave which takes the gas to this pressure: a
// shock (Toro, section 3.1.3), or else a sound wave.
//
//     Z^2 = rho (gamma p + (gamma + 1) (p' - p) / 2),    |u' - u| = (p' - p) / Z
INLINE double impedance_toward(gas g, primitive w, double pressure) {
  return sqrt(w.density * ((double)g.gamma * w.pressure +
                           0.5 * (1.0 + g.gamma) * fmax(pressure - w.pressure, 0.0)));
}

// The density and pressure behind that shock, or behind a rarefaction.
INLINE primitive behind_wave(gas g, primitive w, double pressure) {
  if (!(pressure > w.pressure))
    return at_same_entropy(g, w, (real)pressure);
  const double rise = pressure - w.pressure;
  w.density *= (real)(1 + rise / ((double)g.gamma * w.pressure + 0.5 * g.gamma_less_one * rise));
  w.pressure = (real)pressure;
  return w;
}

// On a piston that moves at this velocity, which the gas closes on at d (Toro, section 4.2):
//
//     p' = p + rho d (k + sqrt(k^2 + c^2)),  k = (gamma + 1) d / 4,   if d > 0
//     p' = p (1 + (gamma - 1) d / (2 c))^(2 gamma / (gamma - 1))      otherwise
//
// A millionth of the pressure stands for a vacuum.
INLINE double piston_pressure(gas g, primitive w, double velocity) {
  const double closing = w.velocity_x - velocity, sound = sound_speed_of(g, w),
               k = 0.25 * (1.0 + g.gamma) * closing;
  if (closing >= 0)
    return w.pressure + w.density * closing * (k + sqrt(k * k + sound * sound));
  const double slowing = fmax(1 + 0.5 * g.gamma_less_one * closing / sound, 0.0);
  return w.pressure * fmax(power(slowing, 2.0 * g.gamma * g.energy_per_pressure), 1e-6);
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

// A boundary layer or a wake leaves more slowly than the far stream, at its pressure. To take that
// deficit d for sound would suck the gas out. So with s = (p_far - p) / (rho c), which is all of it
// in a sound wave, only s^2 / d of it counts.
INLINE real velocity_beyond_layer(gas g, primitive inside, primitive far) {
  const double deficit = (double)far.velocity_x - inside.velocity_x,
               sound = fmax((double)far.pressure - inside.pressure, 0.0) /
                       (inside.density * sound_speed_of(g, inside));
  return far.velocity_x > 0 && deficit > sound ? (real)(inside.velocity_x + sound * sound / deficit)
                                               : far.velocity_x;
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

// The speed u through an opening, where the pressure falls both across the wave from within and by
// Bernoulli's law:  drop = Z u + rho u^2 / 2.
INLINE double speed_through_opening(double drop, double impedance, double density) {
  return 2 * drop / (impedance + sqrt(impedance * impedance + 2 * density * drop));
}

// Gas speeds up into a hole in a wall, and chokes at
//
//     p* = p ((2 + (gamma - 1) M^2) / (gamma + 1))^(gamma / (gamma - 1)).
INLINE primitive leaving_by_hole(gas g, primitive inside, double invariant, double impedance,
                                 double pressure, double open) {
  const double mach = fmin(fmax(inside.velocity_x / sound_speed_of(g, inside), 0.0), 1.0);
  const double choked =
      inside.pressure * power((2 + g.gamma_less_one * mach * mach) / (1.0 + g.gamma),
                              (double)g.gamma * g.energy_per_pressure);
  primitive hole = behind_wave(g, inside, fmax(pressure, choked));
  const double slowing = fmin(open * hole.density / inside.density, 1.0); // ahead of the hole
  hole.velocity_x = (real)speed_through_opening(
      fmax(invariant - hole.pressure, 0.0), impedance * slowing,
      0.5 * ((double)inside.density + hole.density) * (1 - slowing * slowing));
  return hole;
}

// Gas at rest beyond the side. What leaves does so at its pressure, unless it sweeps out the wave
// that would bring it there. What enters takes one Newton step toward the speed at which the two
// pressures meet, which is exact once the flow is steady.
INLINE primitive reservoir_state(gas g, primitive inside, gas stored, primitive rest, double open) {
  const double impedance = impedance_toward(g, inside, rest.pressure);
  if (open == 1 && (double)inside.density * inside.velocity_x > impedance)
    return inside;
  const double invariant = inside.pressure + impedance * inside.velocity_x;
  if (invariant > rest.pressure && open < 1)
    return leaving_by_hole(g, inside, invariant, impedance, rest.pressure, open);
  if (invariant > rest.pressure) {
    primitive ghost = behind_wave(g, inside, rest.pressure);
    ghost.velocity_x = (real)((invariant - rest.pressure) / impedance);
    return ghost;
  }
  const double choked = sound_speed_of(stored, rest) * sqrt(2 / (1.0 + stored.gamma)),
               resistance = open * impedance;
  const double guess =
      fmin(open < 1 ? speed_through_opening(rest.pressure - invariant, resistance, rest.density)
                    : fmax(-(double)inside.velocity_x, 0.0),
           choked);
  const primitive drawn = drawn_from_rest(stored, rest, guess);
  const double speed = guess + (drawn.pressure - (invariant + resistance * guess)) /
                                   (resistance + drawn.density * guess);
  return drawn_from_rest(stored, rest, fmin(fmax(speed, 0.0), choked));
}

// What flows back in is the gas that left, brought to rest at the outlet's pressure.
INLINE primitive outlet_state(gas g, primitive inside, real pressure, double open) {
  return reservoir_state(g, inside, g, at_same_entropy(g, inside, pressure), open);
}

// The inlet pushes on the gas as a piston does, and what enters has that pressure at the
// temperature of `given`. One whose velocity points outward draws off the gas within, no faster
// than sound.
INLINE primitive inlet_state(gas g, primitive inside, primitive given, double open) {
  if (given.velocity_x > 0) {
    const real speed = (real)fmin((double)given.velocity_x, sound_speed_of(g, inside));
    primitive drawn = behind_wave(g, inside, piston_pressure(g, inside, open * speed));
    drawn.velocity_x = speed;
    return drawn;
  }
  const double pressure = piston_pressure(g, inside, open * given.velocity_x);
  given.density = (real)(pressure * given.density / given.pressure);
  given.pressure = (real)pressure;
  return given;
}

#endif
