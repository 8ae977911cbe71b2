// The unsplit MUSCL-Hancock scheme (van Leer 1984; Toro, sections 14.4 and 16.5), of second order.
// In the primitive variables W = (rho, u, v, p), a step has four parts:
//
//   1. Limited slopes W_x and W_y in each cell                              slope_limiter.h
//   2. Half a step of W_t + A(W) W_x + B(W) W_y = 0, that is                predict_faces, below
//          rho_t = -(u rho_x + v rho_y) - rho (u_x + v_y)
//          u_t   = -(u u_x + v u_y) - p_x / rho,   and likewise v_t
//          p_t   = -(u p_x + v p_y) - gamma p (u_x + v_y),
//      and from there along the slopes to the cell's four faces
//   3. A flux through each face, from the two states that meet on it        riemann_solver.h
//   4. The update of the conserved variables                                finite_volume.h
//
// march/row.h runs these parts over the grid.
#ifndef FLOWINIT_SCHEME_MUSCL_HANCOCK_H
#define FLOWINIT_SCHEME_MUSCL_HANCOCK_H

#include "scheme/finite_volume.h"
#include "scheme/riemann_solver.h"
#include "scheme/slope_limiter.h"

typedef struct {
  primitive west, east, south, north, centre;
} faces;

INLINE primitive along(primitive centre, real distance, primitive slope) {
  const primitive w = {fused(distance, slope.density, centre.density),
                       fused(distance, slope.velocity_x, centre.velocity_x),
                       fused(distance, slope.velocity_y, centre.velocity_y),
                       fused(distance, slope.pressure, centre.pressure)};
  return w;
}

// What half a step adds to W, where a whole one adds `increment` to U. `w` may have moles for
// density.
INLINE primitive predictor_source_of(gas g, primitive w, real specific_volume,
                                     conserved increment) {
  const real half = (real)0.5 * specific_volume;
  const real x = fused(-w.velocity_x, increment.density, increment.momentum_x),
             y = fused(-w.velocity_y, increment.density, increment.momentum_y);
  const real work =
      w.velocity_x * (x + increment.momentum_x) + w.velocity_y * (y + increment.momentum_y);
  const primitive source = {w.density * (half * increment.density), half * x, half * y,
                            (real)0.5 * g.gamma_less_one *
                                fused((real)-0.5, work, increment.energy)};
  return source;
}

// Adds to that predictor source the part from v / r, about an axis.
INLINE primitive spread_about_axis(gas g, primitive w, real curvature, real dt_over_dy,
                                   primitive source) {
  const real expansion = dt_over_dy * curvature * w.velocity_y;
  source.density = fused(-w.density, expansion, source.density);
  source.pressure = fused(-(g.gamma * w.pressure), expansion, source.pressure);
  return source;
}

// The states on a cell's four faces, half a step on. `x` and `y` are its half slopes. A cell that
// would show a face without positive density and pressure shows its own state on all four.
// `source` is what other terms add in that time, or NULL.
INLINE faces predict_faces(gas g, primitive w, real specific_volume, primitive x, primitive y,
                           real dt_over_dx, real dt_over_dy, const primitive *source) {
  const real drift_x = dt_over_dx * w.velocity_x, drift_y = dt_over_dy * w.velocity_y;
  const real expansion = dt_over_dx * x.velocity_x + dt_over_dy * y.velocity_y;
  real density =
      fused(-w.density, expansion, w.density - (drift_x * x.density + drift_y * y.density));
  real pressure = fused(-(g.gamma * w.pressure), expansion,
                        w.pressure - (drift_x * x.pressure + drift_y * y.pressure));
  real slowing_x = fused(dt_over_dx * specific_volume, x.pressure,
                         fused(drift_x, x.velocity_x, drift_y * y.velocity_x));
  real slowing_y = fused(dt_over_dy * specific_volume, y.pressure,
                         fused(drift_y, y.velocity_y, drift_x * x.velocity_y));

  if (source) {
    density += source->density;
    pressure += source->pressure;
    slowing_x = -(source->velocity_x - slowing_x);
    slowing_y = -(source->velocity_y - slowing_y);
  }

  // With & for &&, there is no branch to stop a loop from vectorising.
  const int positive =
      (int)(density > magnitude(x.density)) & (int)(density > magnitude(y.density)) &
      (int)(pressure > magnitude(x.pressure)) & (int)(pressure > magnitude(y.pressure));
  const real keep = positive ? 1 : 0;
  const primitive centre = {positive ? density : w.density, fused(-keep, slowing_x, w.velocity_x),
                            fused(-keep, slowing_y, w.velocity_y),
                            positive ? pressure : w.pressure};
  const faces f = {along(centre, -keep, x), along(centre, keep, x), along(centre, -keep, y),
                   along(centre, keep, y), centre};
  return f;
}

#endif
