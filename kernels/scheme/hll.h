// The HLL flux (Harten, Lax and van Leer 1983; Toro, section 10.3): two waves and no contact.
//
//     F = [S_R (F_L - S_L U_L) - S_L (F_R - S_R U_R)] / (S_R - S_L),
//
// with S_L at most 0 and S_R at least 0, which makes it the upwind flux in supersonic flow.
#ifndef FLOWINIT_SCHEME_HLL_H
#define FLOWINIT_SCHEME_HLL_H

#include "scheme/finite_volume.h"

// weight * (F - wave * U): one side's share of the HLL flux.
INLINE conserved hll_share(gas g, primitive w, real wave, real weight) {
  const real through = weight * (w.velocity_x - wave), mass = through * w.density;
  const real push = weight * w.pressure;
  const conserved share = {mass, fused(mass, w.velocity_x, push), mass * w.velocity_y,
                           fused(through, total_energy(g, w), push * w.velocity_x)};
  return share;
}

INLINE face_flux hll_flux(gas left_gas, primitive left, gas right_gas, primitive right,
                          real wave_speed, real dt_over_dx) {
  const real slow = lesser(left.velocity_x - wave_speed, 0);
  const real fast = greater(right.velocity_x + wave_speed, 0);
  const real scale = dt_over_dx * reciprocal(fast - slow);
  const conserved a = hll_share(left_gas, left, slow, fast * scale);
  const conserved b = hll_share(right_gas, right, fast, -slow * scale);
  const face_flux flux = {{a.density + b.density, a.momentum_x + b.momentum_x,
                           a.momentum_y + b.momentum_y, a.energy + b.energy},
                          fast * scale * (left.velocity_x - slow),
                          -slow * scale * (right.velocity_x - fast)};
  return flux;
}

#endif
