// The unsplit MUSCL-Hancock step in primitive variables (Toro, sections 14.4 and 16.5).
#ifndef FLOWINIT_HANCOCK_H
#define FLOWINIT_HANCOCK_H

#include "flux.h"
#include "limiter.h"

typedef struct {
  primitive west, east, south, north;
} faces;

INLINE primitive along(primitive centre, real distance, primitive slope) {
  const primitive w = {fused(distance, slope.density, centre.density),
                       fused(distance, slope.velocity_x, centre.velocity_x),
                       fused(distance, slope.velocity_y, centre.velocity_y),
                       fused(distance, slope.pressure, centre.pressure)};
  return w;
}

// The states on a cell's four faces, half a step on. `x` and `y` are its half slopes. A cell that
// would show a face without positive density and pressure shows its own state on all four.
INLINE faces predict_faces(gas g, primitive w, real volume, primitive x, primitive y, real ratio_x,
                           real ratio_y) {
  const real drift_x = ratio_x * w.velocity_x, drift_y = ratio_y * w.velocity_y;
  const real expansion = ratio_x * x.velocity_x + ratio_y * y.velocity_y;
  const real density =
      fused(-w.density, expansion, w.density - (drift_x * x.density + drift_y * y.density));
  const real pressure = fused(-(g.gamma * w.pressure), expansion,
                              w.pressure - (drift_x * x.pressure + drift_y * y.pressure));
  const real slowing_x =
      fused(ratio_x * volume, x.pressure, fused(drift_x, x.velocity_x, drift_y * y.velocity_x));
  const real slowing_y =
      fused(ratio_y * volume, y.pressure, fused(drift_y, y.velocity_y, drift_x * x.velocity_y));

  // With & for &&, there is no branch to stop a loop from vectorising.
  const int positive =
      (int)(density > magnitude(x.density)) & (int)(density > magnitude(y.density)) &
      (int)(pressure > magnitude(x.pressure)) & (int)(pressure > magnitude(y.pressure));
  const real keep = positive ? 1 : 0;
  const primitive centre = {positive ? density : w.density, fused(-keep, slowing_x, w.velocity_x),
                            fused(-keep, slowing_y, w.velocity_y),
                            positive ? pressure : w.pressure};
  const faces f = {along(centre, -keep, x), along(centre, keep, x), along(centre, -keep, y),
                   along(centre, keep, y)};
  return f;
}

// What leaves a cell through two opposite faces.
INLINE conserved outflow(conserved ahead, conserved behind) {
  const conserved d = {ahead.density - behind.density, ahead.momentum_x - behind.momentum_x,
                       ahead.momentum_y - behind.momentum_y, ahead.energy - behind.energy};
  return d;
}

INLINE conserved advanced(conserved u, conserved x, conserved y) {
  const conserved next = {
      u.density - (x.density + y.density), u.momentum_x - (x.momentum_x + y.momentum_x),
      u.momentum_y - (x.momentum_y + y.momentum_y), u.energy - (x.energy + y.energy)};
  return next;
}

#endif
