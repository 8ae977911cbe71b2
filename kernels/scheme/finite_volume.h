// The unsplit finite-volume update (Toro, section 16.4), which conserves whatever the fluxes are:
//
//     U(new) = U - dt/dx (F_east - F_west) - dt/dy (G_north - G_south).
//
// The fluxes come already multiplied by dt/dx or dt/dy, for the least dx and dy.
#ifndef FLOWINIT_SCHEME_FINITE_VOLUME_H
#define FLOWINIT_SCHEME_FINITE_VOLUME_H

#include "gas/ideal_gas.h"

// What goes through a face. Whatever the gas carries goes with it: the flux of a density q is
// from_left q_L + from_right q_R, where these two are volumes, the first positive and the second
// negative.
typedef struct {
  conserved flow;
  real from_left, from_right;
} face_flux;

// What leaves a cell through two opposite faces. `weight` is the least size over its own.
INLINE conserved outflow(real weight, conserved ahead, conserved behind) {
  const conserved d = {
      weight * (ahead.density - behind.density), weight * (ahead.momentum_x - behind.momentum_x),
      weight * (ahead.momentum_y - behind.momentum_y), weight * (ahead.energy - behind.energy)};
  return d;
}

INLINE conserved advanced(conserved u, conserved x, conserved y) {
  const conserved next = {
      u.density - (x.density + y.density), u.momentum_x - (x.momentum_x + y.momentum_x),
      u.momentum_y - (x.momentum_y + y.momentum_y), u.energy - (x.energy + y.energy)};
  return next;
}

INLINE conserved plus_share(conserved u, real share, conserved more) {
  const conserved sum = {
      fused(share, more.density, u.density), fused(share, more.momentum_x, u.momentum_x),
      fused(share, more.momentum_y, u.momentum_y), fused(share, more.energy, u.energy)};
  return sum;
}

#endif
