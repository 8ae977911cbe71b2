// A flux for slow flows. HLLC's star pressure has a term Z (u_L - u_R) / 2 that damps velocity at a
// rate set by the speed of sound, so a slower flow loses more in each turn (Guillard and Viozat
// 1999). Outside shocks, that term is scaled as in Liou (2006) and Minoshima and Miyoshi (2021), by
//
//     m (2 - m),    m = min(1, speed / wave speed),
//
// where the speed is the greatest component of either side's velocity. All else is as in hybrid.h.
#ifndef FLOWINIT_SCHEME_LOW_MACH_H
#define FLOWINIT_SCHEME_LOW_MACH_H

#include "gas/ideal_gas.h"

// With so little damping of sound, MUSCL-Hancock is stable only up to this share of its usual step.
#define LOW_MACH_STEP_SHARE 0.5

INLINE real low_mach_damping(primitive left, primitive right, real wave_speed) {
  const real speed = greater(greater(magnitude(left.velocity_x), magnitude(right.velocity_x)),
                             greater(magnitude(left.velocity_y), magnitude(right.velocity_y)));
  const real mach = lesser(speed * reciprocal(wave_speed), 1);
  return mach * (2 - mach);
}

#endif
