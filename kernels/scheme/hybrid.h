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
// speeds, which takes one square root a cell and no division. Rough faces use wave_speeds.h.
#ifndef FLOWINIT_SCHEME_HYBRID_H
#define FLOWINIT_SCHEME_HYBRID_H

#include "gas/ideal_gas.h"

// The jumps are from the cell behind to the cell ahead.
INLINE bool is_in_shock(real pressure, real pressure_jump, real velocity_jump) {
  return (int)(magnitude(pressure_jump) > (real)(1.0 / 3) * pressure) & (int)(velocity_jump < 0);
}

// Whether HLLC's contact might come half way to an outer wave: |S* - u| is at most
// |u_L - u_R| + |p_L - p_R| / (Z_L + Z_R) on either side.
INLINE bool is_rough(primitive left, primitive right, real wave_speed) {
  const real inverse = reciprocal(left.density * wave_speed + right.density * wave_speed);
  return fused(magnitude(left.pressure - right.pressure), inverse,
               magnitude(left.velocity_x - right.velocity_x)) > (real)0.5 * wave_speed;
}

#endif
