// The flux through a face, from the approximate Riemann solver that `solver.flux` names.
//
// Each solver is written for a face normal to x, and returns the flux times dt/dx. Mirroring the
// two states mirrors it exactly. The Euler equations do not change under rotation (Toro,
// section 3.2), so a flux in y is the flux in x between rotated states, rotated back.
#ifndef FLOWINIT_SCHEME_RIEMANN_SOLVER_H
#define FLOWINIT_SCHEME_RIEMANN_SOLVER_H

#include "scheme/hll.h"
#include "scheme/hllc.h"
#include "scheme/hybrid.h"
#include "scheme/low_mach.h"
#include "scheme/wave_speeds.h"

// Exchanges x and y for a face normal to y.
INLINE primitive rotated_state(bool along_y, primitive w) {
  const primitive rotated = {w.density, w.velocity_y, w.velocity_x, w.pressure};
  return along_y ? rotated : w;
}

INLINE conserved rotated_flux(bool along_y, conserved f) {
  const conserved rotated = {f.density, f.momentum_y, f.momentum_x, f.energy};
  return along_y ? rotated : f;
}

// Whether it gives way to HLL or HLLC at some faces, as hybrid.h describes.
INLINE bool watches_for_shocks(flux_kind kind) {
  return kind == FLUX_HYBRID || kind == FLUX_LOW_MACH;
}

INLINE real wave_speed_for(flux_kind kind, gas g, primitive left, primitive right) {
  return watches_for_shocks(kind) ? rough_wave_speed(g, left, right)
                                  : wave_speed_estimate(g, left, right);
}

// FLUX_HYBRID is HLLC here: the caller picks out the faces that take HLL.
INLINE face_flux riemann_flux(flux_kind kind, gas left_gas, primitive left, gas right_gas,
                              primitive right, real wave_speed, real dt_over_dx) {
  if (kind == FLUX_HLL)
    return hll_flux(left_gas, left, right_gas, right, wave_speed, dt_over_dx);
  return hllc_flux(left_gas, left, right_gas, right, wave_speed, dt_over_dx);
}

#endif
