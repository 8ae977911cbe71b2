// The fifth-order scheme: finite differences on point values, in conservation form.
//
//   1. Each cell's faces are interpolated by WENO-Z (Borges, Carmona, Costa and Don 2008), in the
//      characteristic variables of its own state                                weno_faces, below
//   2. A flux F through each face, from the two states that meet on it          riemann_solver.h
//   3. A term from the two cells' own fluxes f, which makes the flux difference of fourth order
//      (Nonomura and Fujii 2013): F + (2 F - f(i) - f(i + 1)) / 6      fourth_order_flux, below
//   4. Three such stages make a step                                            runge_kutta.h
//
// The characteristic variables are shares of the cell's density, pressure and sound speed, so the
// weights are the same in any units.
#ifndef FLOWINIT_SCHEME_WENO_H
#define FLOWINIT_SCHEME_WENO_H

#include "scheme/slope_limiter.h"

// The four differences between five cells in a row.
typedef struct {
  real far_behind, behind, ahead, far_ahead;
} five_cells;

typedef struct {
  real behind, ahead;
} departures;

// The roughness of a parabola through three cells (Jiang and Shu 1996). The bounds keep a product
// of three within the precision's range.
INLINE real roughness(real bend, real twice_slope) {
  const bool is_single = sizeof(real) < sizeof(double);
  const real sum = fused((real)(13.0 / 3) * bend, bend,
                         fused(twice_slope, twice_slope, (real)(is_single ? 1e-10 : 1e-30)));
  return is_single ? lesser(sum, (real)1e9) : sum;
}

// Eight times the middle parabola's departure at the face ahead, and the others' by their weights.
// Theirs differ from it by third differences.
INLINE real weighted_departure(real behind, real ahead, const real weights[3], int far,
                               real far_term, real near_term) {
  const real total = fused(5, weights[2 - far], fused(10, weights[1], weights[far]));
  return fused(-fused(3, far_term, 5 * near_term), reciprocal(total), fused(3, ahead, behind));
}

INLINE departures weno_departures(five_cells d) {
  const real bend[3] = {d.behind - d.far_behind, d.ahead - d.behind, d.far_ahead - d.ahead};
  const real back = roughness(bend[0], fused(2, d.behind, bend[0])),
             middle = roughness(bend[1], d.behind + d.ahead),
             front = roughness(bend[2], fused(2, d.ahead, -bend[2]));
  const real tau = magnitude(back - front);
  // 1 + tau / roughness, times all three roughnesses.
  const real all = middle * (back * front);
  const real weights[3] = {fused(tau, middle * front, all), fused(tau, back * front, all),
                           fused(tau, middle * back, all)};
  const real third_behind = weights[0] * (bend[1] - bend[0]),
             third_ahead = weights[2] * (bend[2] - bend[1]);
  const departures both = {
      -weighted_departure(d.ahead, d.behind, weights, 2, third_ahead, third_behind),
      weighted_departure(d.behind, d.ahead, weights, 0, third_behind, third_ahead)};
  return both;
}

INLINE five_cells scaled(real factor, five_cells d) {
  const five_cells product = {factor * d.far_behind, factor * d.behind, factor * d.ahead,
                              factor * d.far_ahead};
  return product;
}

INLINE five_cells scaled_sum(real factor, five_cells d, five_cells other) {
  const five_cells sum = {
      fused(factor, d.far_behind, other.far_behind), fused(factor, d.behind, other.behind),
      fused(factor, d.ahead, other.ahead), fused(factor, d.far_ahead, other.far_ahead)};
  return sum;
}

typedef struct {
  five_cells density, velocity_x, velocity_y, pressure;
} five_states;

typedef struct {
  primitive behind, ahead;
} face_pair;

// A face that WENO would leave less than this share of its cell's density or pressure is not
// trusted. Nor are two whose densities sum to this many times the cell's: they would drain it at a
// rate that does not fall with its density (Zhang and Shu 2010). Nor are those of a peak of
// pressure beside a shock: they would hide it from its neighbours, and a slow shock would pile up
// there.
#define WENO_LEAST_SHARE 0.125
#define WENO_MOST_DENSITIES 4

// The four departures come times eight.
INLINE primitive from_characteristics(gas g, primitive w, real sound, real left, real right,
                                      real entropy, real shear, real hydrostatic) {
  const real compression = (real)0.0625 * (left + right);
  const primitive face = {fused(w.density, fused((real)-0.125, entropy, compression), w.density),
                          fused((real)0.0625 * sound, right - left, w.velocity_x),
                          fused((real)0.125 * sound, shear, w.velocity_y),
                          fused(g.gamma * w.pressure, compression, w.pressure + hydrostatic)};
  return face;
}

// Along x. `volume` is the reciprocal of the density, and `hydrostatic` the hydrostatic rise in
// pressure to the face ahead. A cell with a face that is not trusted shows its own state on both.
INLINE face_pair weno_faces(gas g, primitive w, real volume, real sound, real specific_volume,
                            real hydrostatic, five_states d) {
  const real slowness = reciprocal(sound);
  const five_cells compression = scaled(slowness * slowness * specific_volume, d.pressure);
  const departures left = weno_departures(scaled_sum(-slowness, d.velocity_x, compression)),
                   right = weno_departures(scaled_sum(slowness, d.velocity_x, compression));
  const departures entropy = weno_departures(scaled_sum(-volume, d.density, compression)),
                   shear = weno_departures(scaled(slowness, d.velocity_y));
  const primitive behind = from_characteristics(g, w, sound, left.behind, right.behind,
                                                entropy.behind, shear.behind, -hydrostatic);
  const primitive ahead = from_characteristics(g, w, sound, left.ahead, right.ahead, entropy.ahead,
                                               shear.ahead, hydrostatic);
  const real density = (real)WENO_LEAST_SHARE * w.density,
             pressure = (real)WENO_LEAST_SHARE * w.pressure;
  const real jump =
      (d.pressure.behind + d.pressure.ahead) + (d.pressure.far_behind + d.pressure.far_ahead);
  const int piles_up = (int)(d.pressure.behind * d.pressure.ahead < 0) &
                       (int)(magnitude(jump) > (real)(1.0 / 3) * w.pressure);
  const int trusted = (int)!piles_up &
                      (int)(behind.density + ahead.density < WENO_MOST_DENSITIES * w.density) &
                      (int)(behind.density > density) & (int)(ahead.density > density) &
                      (int)(behind.pressure > pressure) & (int)(ahead.pressure > pressure);
  const face_pair pair = {either_state(trusted, behind, w), either_state(trusted, ahead, w)};
  return pair;
}

// For what the gas carries, which must stay within its range: the linear departure of fifth order,
// limited as a slope is. Forward Euler at a Courant number nu keeps that range if `reach` is at
// most (1 - nu) / nu.
INLINE real bounded_departure(real reach, real far_behind, real behind, real ahead,
                              real far_ahead) {
  const real linear =
      (real)(1.0 / 60) * fused(24, ahead, fused(11, behind, fused(-3, far_ahead, -2 * far_behind)));
  return minmod(minmod(reach * behind, ahead, ahead), linear, linear);
}

// A cell's own flux along x, times dt/dx.
INLINE conserved point_flux(gas g, primitive w, real dt_over_dx) {
  const real volume = dt_over_dx * w.velocity_x, mass = volume * w.density;
  const conserved flux = {mass, fused(mass, w.velocity_x, dt_over_dx * w.pressure),
                          mass * w.velocity_y, volume * (total_energy(g, w) + w.pressure)};
  return flux;
}

INLINE real fourth_order_flux(real share, real flux, real behind, real ahead) {
  return fused(share, fused(2, flux, -(behind + ahead)), flux);
}

#endif
