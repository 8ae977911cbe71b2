// The speeds of the two outer waves of a Riemann problem along x (Toro, section 10.5):
//
//     S_L = u_L - a,    S_R = u_R + a,    a = max(sqrt(gamma) s, s + u_L - u_R),
//
// where s = sqrt(max(p / rho)) over the two sides. The wave speed a, relative to the gas, is thus
// the greater sound speed, after Davis (1988). The second term widens it in a hard collision, which
// keeps the contact between the two waves at any density ratio. It takes only one square root.
#ifndef FLOWINIT_SCHEME_WAVE_SPEEDS_H
#define FLOWINIT_SCHEME_WAVE_SPEEDS_H

#include "gas/ideal_gas.h"

INLINE real isothermal_sound_speed(primitive left, primitive right) {
  return square_root(greater(left.pressure * reciprocal(left.density),
                             right.pressure * reciprocal(right.density)));
}

// Between two gases, `g` is the one with the greater gamma.
INLINE real wave_speed_estimate(gas g, primitive left, primitive right) {
  const real isothermal = isothermal_sound_speed(left, right);
  return greater(g.root_gamma * isothermal, isothermal + (left.velocity_x - right.velocity_x));
}

#endif
