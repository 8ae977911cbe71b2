// Approximate Riemann solvers (Toro, chapter 10). Each returns the flux in x times `ratio`, which
// is dt/dx. Mirroring the two states mirrors the flux exactly.
#ifndef FLOWINIT_FLUX_H
#define FLOWINIT_FLUX_H

#include "gas.h"

// The outer waves travel at left.velocity_x - a and right.velocity_x + a. The offset a is the
// greater sound speed; or, in a hard collision, the closing speed plus sqrt(p / density), which
// keeps the contact between the two at any density ratio. It takes only one square root.
INLINE real outer_wave_offset(gas g, primitive left, primitive right) {
  const real hotter =
      greater(left.pressure * reciprocal(left.density), right.pressure * reciprocal(right.density));
  const real isothermal = square_root(hotter);
  return greater(g.root_gamma * isothermal, isothermal + (left.velocity_x - right.velocity_x));
}

INLINE conserved hllc_flux(gas g, primitive left, primitive right, real offset, real ratio) {
  // The contact's speed and pressure, as means weighted by each side's impedance. In this form
  // nothing cancels across a large density ratio, and a contact at rest stays exactly at rest.
  const real impedance_left = left.density * offset, impedance_right = right.density * offset;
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
  const real relative = from_left ? -offset : offset, wave = w.velocity_x + relative;

  // Where the outer wave too is swept downstream, the star state below reduces to `w` itself.
  const bool supersonic = (from_left ? w.velocity_x : -w.velocity_x) > offset;
  contact = supersonic ? w.velocity_x : contact;
  pressure = supersonic ? w.pressure : pressure;

  const real carried = (ratio * contact) * reciprocal(relative - (contact - w.velocity_x));
  const real mass = carried * (w.density * relative);
  const real enthalpy =
      fused(relative, total_energy(g, w), fused(pressure, wave, -(w.pressure * w.velocity_x)));
  const conserved flux = {mass, fused(mass, contact, ratio * pressure), mass * w.velocity_y,
                          carried * enthalpy};
  return flux;
}

// weight * (F - wave * U): one side's share of the HLL flux.
INLINE conserved hll_share(gas g, primitive w, real wave, real weight) {
  const real through = weight * (w.velocity_x - wave), mass = through * w.density;
  const real push = weight * w.pressure;
  const conserved share = {mass, fused(mass, w.velocity_x, push), mass * w.velocity_y,
                           fused(through, total_energy(g, w), push * w.velocity_x)};
  return share;
}

INLINE conserved hll_flux(gas g, primitive left, primitive right, real offset, real ratio) {
  const real slow = lesser(left.velocity_x - offset, 0);
  const real fast = greater(right.velocity_x + offset, 0);
  const real scale = ratio * reciprocal(fast - slow);
  const conserved a = hll_share(g, left, slow, fast * scale);
  const conserved b = hll_share(g, right, fast, -slow * scale);
  const conserved flux = {a.density + b.density, a.momentum_x + b.momentum_x,
                          a.momentum_y + b.momentum_y, a.energy + b.energy};
  return flux;
}

// Exchanges x and y if `turns`. A flux in y is the flux in x between turned states, turned back.
INLINE primitive turned_state(bool turns, primitive w) {
  const primitive t = {w.density, w.velocity_y, w.velocity_x, w.pressure};
  return turns ? t : w;
}

// `offset` is the outer_wave_offset of the two states, which have been turned if `along_y`.
INLINE conserved flux_given_offset(flux_kind kind, gas g, bool along_y, primitive left,
                                   primitive right, real offset, real ratio) {
  const conserved f = kind == FLUX_HLLC ? hllc_flux(g, left, right, offset, ratio)
                                        : hll_flux(g, left, right, offset, ratio);
  const conserved turned = {f.density, f.momentum_y, f.momentum_x, f.energy};
  return along_y ? turned : f;
}

INLINE conserved face_flux(flux_kind kind, gas g, bool along_y, primitive behind, primitive ahead,
                           real ratio) {
  const primitive left = turned_state(along_y, behind), right = turned_state(along_y, ahead);
  return flux_given_offset(kind, g, along_y, left, right, outer_wave_offset(g, left, right), ratio);
}

#endif
