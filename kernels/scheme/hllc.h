// The HLLC flux (Toro, Spruce and Speares 1994; Toro, section 10.4): two outer waves and a contact.
// With the wave speed a of wave_speeds.h and the impedances Z = rho a, the contact has
//
//     S* = (Z_L u_L + Z_R u_R + p_L - p_R) / (Z_L + Z_R),
//     p* = (Z_R p_L + Z_L p_R + Z_L Z_R (u_L - u_R)) / (Z_L + Z_R).
//
// The flux is that of the star state on the contact's upwind side K:
//
//     F = S* U*_K + p* (0, 1, 0, S*),
//     U*_K = [(S_K - u_K) U_K + (0, p* - p_K, 0, p* S* - p_K u_K)] / (S_K - S*).
#ifndef FLOWINIT_SCHEME_HLLC_H
#define FLOWINIT_SCHEME_HLLC_H

#include "scheme/finite_volume.h"

INLINE face_flux hllc_flux(gas left_gas, primitive left, gas right_gas, primitive right,
                           real wave_speed, real dt_over_dx) {
  // The contact's speed and pressure, as means weighted by each side's impedance. In this form
  // nothing cancels across a large density ratio, and a contact at rest stays exactly at rest.
  const real impedance_left = left.density * wave_speed,
             impedance_right = right.density * wave_speed;
  const real impedance = impedance_left + impedance_right, inverse = reciprocal(impedance);
  const real weight_left = impedance_left * inverse, weight_right = impedance_right * inverse;
  const real drop = left.pressure - right.pressure;
  real contact =
      fused(drop, inverse, weight_left * left.velocity_x + weight_right * right.velocity_x);
  const bool falls = drop > 0;
  real pressure =
      fused(weight_left * weight_right, impedance * (left.velocity_x - right.velocity_x),
            fused(falls ? weight_right : weight_left, magnitude(drop),
                  falls ? right.pressure : left.pressure));

  const bool from_left = contact > 0;
  const primitive w = {
      from_left ? left.density : right.density, from_left ? left.velocity_x : right.velocity_x,
      from_left ? left.velocity_y : right.velocity_y, from_left ? left.pressure : right.pressure};
  gas g = left_gas;
  g.energy_per_pressure = from_left ? left_gas.energy_per_pressure : right_gas.energy_per_pressure;
  const real relative = from_left ? -wave_speed : wave_speed, wave = w.velocity_x + relative;

  // Where the outer wave too is swept downstream, the star state below reduces to `w` itself.
  const bool supersonic = (from_left ? w.velocity_x : -w.velocity_x) > wave_speed;
  contact = supersonic ? w.velocity_x : contact;
  pressure = supersonic ? w.pressure : pressure;

  const real star_flux_factor =
      (dt_over_dx * contact) * reciprocal(relative - (contact - w.velocity_x));
  const real mass = star_flux_factor * (w.density * relative);
  const real enthalpy =
      fused(relative, total_energy(g, w), fused(pressure, wave, -(w.pressure * w.velocity_x)));
  const real volume = star_flux_factor * relative;
  const face_flux flux = {{mass, fused(mass, contact, dt_over_dx * pressure), mass * w.velocity_y,
                           star_flux_factor * enthalpy},
                          from_left ? volume : 0,
                          from_left ? 0 : volume};
  return flux;
}

#endif
