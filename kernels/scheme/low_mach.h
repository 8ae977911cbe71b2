// Slow flow. HLLC's star pressure has a term Z J, where J = u_L - u_R is the jump in the normal
// velocity and Z = Z_L Z_R / (Z_L + Z_R). It damps at a rate set by the speed of sound, so a slower
// flow loses more in each turn (Guillard and Viozat 1999). But sound needs it: MUSCL-Hancock with a
// mere share of it, as in Liou (2006), is unstable above a Courant number of about 0.3.
//
// So only that part is taken back which no divergence accounts for. Take a face between cells 0 and
// 1, and let D be the rest of div u in a cell, times the cell's length across the face. The
// reconstruction leaves a jump J_0 of about a quarter of u's third difference. The same difference
// of the whole divergence is
//
//     K = (u(2) - 3 u(1) + 3 u(0) - u(-1)) / 4 + (D(2) - D(1) - D(0) + D(-1)) / 8,
//
// which damps sound as J_0 does, and leaves a solenoidal flow alone (after Barsukow 2019). The star
// pressure changes by
//
//     -Z (J_0 - K) (solenoidal share) (slowness).
//
// The predictor's part of J stays. WENO has none, so its J_0 is J.
#ifndef FLOWINIT_SCHEME_LOW_MACH_H
#define FLOWINIT_SCHEME_LOW_MACH_H

#include "gas/ideal_gas.h"

// A scheme of first order needs all its damping. The default flux also does without this while most
// of the gas is fast, since merely looking for slow faces costs a tenth of a step.
INLINE bool may_keep_eddies(const model *m, bool is_mostly_fast) {
  return (m->flux == FLUX_LOW_MACH || (m->flux == FLUX_HYBRID && !is_mostly_fast)) &&
         (m->scheme == SCHEME_WENO5 || m->limiter != LIMITER_FIRST_ORDER);
}

// That is judged at every so many steps, by this share of the cells.
enum { STEPS_BETWEEN_JUDGEMENTS = 256 };
#define MOSTLY 0.75

// Sides that gas passes through are stable only with all the damping, for this many cells in.
enum { DAMPED_MARGIN = 4 };

// The Mach number below which a flux does this. For the default, that is where HLLC begins to lose
// more than the limiter does; the faster faces are spared the work.
INLINE real slow_mach(flux_kind kind) { return kind == FLUX_LOW_MACH ? 1 : (real)0.2; }

INLINE real squared_speed(primitive w) {
  return w.velocity_x * w.velocity_x + w.velocity_y * w.velocity_y;
}

INLINE bool is_fast(flux_kind kind, primitive w, real sound_squared) {
  return !(squared_speed(w) < slow_mach(kind) * slow_mach(kind) * sound_squared);
}

// Gas at rest has no eddies to keep.
INLINE bool is_slow(flux_kind kind, primitive w, real sound_squared) {
  return (int)(squared_speed(w) > 0) & (int)!is_fast(kind, w, sound_squared);
}

// How much of a velocity gradient is not dilatation (after Ducros and others 1999), from u_x, v_y
// and the square of v_x. It is 1 in an eddy or a potential flow, and 0 in a plane wave or jump at
// any slant, which so keeps HLLC and its limiter.
INLINE real solenoidal_share(real normal, real transverse, real shear_squared) {
  const real all = shear_squared + (normal * normal + transverse * transverse),
             divergence = normal + transverse;
  return greater(fused(-divergence, divergence, all), 0) * reciprocal(all + REAL_TINY);
}

// K is of third order. Kept within a multiple of WENO's jump, it leaves that scheme its own.
INLINE real weno_excess(real jump, real k) {
  return jump - with_sign_of(lesser(magnitude(k), 8 * magnitude(jump)), k);
}

// What the star pressure changes by, where `excess` is J_0 - K times the solenoidal share. The
// slowness is 1 up to 0.7 of slow_mach(), and falls to 0 there.
INLINE real slow_pressure(flux_kind kind, primitive left, primitive right, real sound,
                          real excess) {
  const real density = left.density + right.density, inverse = reciprocal(density * sound);
  const real per_limit = (density * inverse) * (1 / slow_mach(kind)), per_density = sound * inverse;
  const real slowness = lesser(
      greater(fused(-per_limit * per_limit, squared_speed(left) + squared_speed(right), 2), 0), 1);
  const real impedance =
      ((left.density * per_density) * (right.density * per_density)) * (density * sound);
  return -(impedance * slowness) * excess;
}

#endif
