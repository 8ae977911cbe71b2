// MUSCL-Hancock for a scalar s that the gas carries, s_t + u s_x + v s_y = 0, kept within the range
// of its neighbours. With half slopes x and y, and Courant numbers nu, a face departs from the cell
// by
//
//     d = +-x - (nu_x x + nu_y y),    or the same with +-y.
//
// Limiting each direction alone does not bound that in two dimensions, so two more limits apply.
// Neither acts where the flow is smooth and has no extremum.
#ifndef FLOWINIT_SCHEME_ADVECTION_H
#define FLOWINIT_SCHEME_ADVECTION_H

#include "scheme/slope_limiter.h"

// The first: how far a face may depart, up or down, and stay between two opposite neighbours.
INLINE real room_between(real behind, real ahead) {
  return magnitude(minmod(behind, ahead, behind + ahead));
}

INLINE real within(real room, real departure) {
  return with_sign_of(lesser(magnitude(departure), room), departure);
}

// The second scales the departures, so that the gas which stays in the cell is within that room too
// (after Zhang and Shu 2010). Shares mu of its mass leave through the downwind faces, and the rest
// then departs by -(A x + B y) / (1 - mu_x - mu_y), where A = mu_x (1 - nu_x) - mu_y nu_x, and B is
// likewise. `denser` is a downwind face's density over the cell's.
INLINE real bounding_scale(real courant_x, real courant_y, real denser_x, real denser_y) {
  const real nu_x = magnitude(courant_x), nu_y = magnitude(courant_y);
  const real mu_x = nu_x * denser_x, mu_y = nu_y * denser_y, leaving = mu_x + mu_y;
  const real pull = magnitude(fused(-leaving, nu_x, mu_x)) + magnitude(fused(-leaving, nu_y, mu_y));
  const real staying = greater(1 - leaving, REAL_TINY);
  return staying > pull ? 1 : staying * reciprocal(greater(pull, REAL_TINY));
}

#endif
