// The flux through a face, from the approximate Riemann solver that `solver.flux` names.
//
// Each solver is written for a face normal to x, and returns the flux times dt/dx. Mirroring the
// two states mirrors it exactly. The Euler equations do not change under rotation (Toro,
// section 3.2), so a flux in y is the flux in x between rotated states, rotated back.
#ifndef FLOWINIT_RIEMANN_SOLVER_H
#define FLOWINIT_RIEMANN_SOLVER_H

#include "hll.h"
#include "hllc.h"
#include "wave_speeds.h"

// Exchanges x and y for a face normal to y.
INLINE primitive rotated_state(bool along_y, primitive w) {
  const primitive rotated = {w.density, w.velocity_y, w.velocity_x, w.pressure};
  return along_y ? rotated : w;
}

// The two states have been rotated, and `wave_speed` is their wave_speed_estimate.
INLINE conserved flux_given_wave_speed(flux_kind kind, gas g, bool along_y, primitive left,
                                       primitive right, real wave_speed, real dt_over_dx) {
  const conserved f = kind == FLUX_HLLC ? hllc_flux(g, left, right, wave_speed, dt_over_dx)
                                        : hll_flux(g, left, right, wave_speed, dt_over_dx);
  const conserved rotated = {f.density, f.momentum_y, f.momentum_x, f.energy};
  return along_y ? rotated : f;
}

INLINE conserved face_flux(flux_kind kind, gas g, bool along_y, primitive behind, primitive ahead,
                           real dt_over_dx) {
  const primitive left = rotated_state(along_y, behind), right = rotated_state(along_y, ahead);
  return flux_given_wave_speed(kind, g, along_y, left, right, wave_speed_estimate(g, left, right),
                               dt_over_dx);
}

#endif
