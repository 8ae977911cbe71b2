// The hybrid flux: HLLC, with HLL on the faces that run across a shock (after Quirk 1994).
//
// HLLC does not damp a disturbance along a shock's front, and so breaks up a strong shock that lies
// along the grid. A cell is within a shock in x where the flow converges and the pressure jumps:
//
//     u(i + 1) < u(i - 1)    and    |p(i + 1) - p(i - 1)| > p(i) / 3.
//
// Its two faces normal to y then take HLL; and likewise with x and y exchanged.
//
// Where a face's two states are close, HLLC's wave speed is the greater of the two cells' sound
// speeds, which takes one square root a cell and no division. Rough faces use rough_wave_speed.
#ifndef FLOWINIT_SCHEME_HYBRID_H
#define FLOWINIT_SCHEME_HYBRID_H

#include "scheme/wave_speeds.h"

// The jumps are from the cell behind to the cell ahead.
INLINE bool is_in_shock(real pressure, real pressure_jump, real velocity_jump) {
  return (int)(magnitude(pressure_jump) > (real)(1.0 / 3) * pressure) & (int)(velocity_jump < 0);
}

// Whether HLLC's contact might come half way to an outer wave: |S* - u| is at most
// |u_L - u_R| + |p_L - p_R| / (Z_L + Z_R) on either side. Or whether a weak shock may stand here.
INLINE bool is_rough(primitive left, primitive right, real wave_speed) {
  const real inverse = reciprocal(left.density * wave_speed + right.density * wave_speed);
  const real closing = left.velocity_x - right.velocity_x,
             from_sonic =
                 fused((real)0.5, magnitude(left.velocity_x + right.velocity_x), -wave_speed);
  return (int)(fused(magnitude(left.pressure - right.pressure), inverse, magnitude(closing)) >
               (real)0.5 * wave_speed) |
         (int)(magnitude(from_sonic) < closing);
}

// A weak shock outruns the wave speed of wave_speeds.h, by about (3 - gamma) / 4 of u_L - u_R. One
// that nearly stands in a stream would then be held at a face, and pile up. So where the gas ahead
// of it comes at a speed q near the sound speed c, this is at least c + u_L - u_R - |q - c|.
INLINE real rough_wave_speed(gas g, primitive left, primitive right) {
  const real sound = g.root_gamma * isothermal_sound_speed(left, right),
             oncoming = left.pressure < right.pressure   ? left.velocity_x
                        : left.pressure > right.pressure ? -right.velocity_x
                                                         : 0;
  return greater(wave_speed_estimate(g, left, right),
                 (sound - magnitude(oncoming - sound)) + (left.velocity_x - right.velocity_x));
}

#endif
