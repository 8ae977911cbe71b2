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
// Beside a no-slip wall, whose ghost cells have the opposite D, and with WENO beside the axis, K is
// not the divergence's difference until a little way in.
enum { DAMPED_MARGIN = 4, WALL_MARGIN = 2 };

// 1 / M^2 at the Mach number below which a flux does this. The default's 0.2 is where HLLC begins
// to lose more than the limiter does; the faster faces are spared the work.
INLINE real per_slow_mach_squared(flux_kind kind) { return kind == FLUX_LOW_MACH ? 1 : 25; }

INLINE real squared_speed(primitive w) {
  return w.velocity_x * w.velocity_x + w.velocity_y * w.velocity_y;
}

INLINE bool is_fast(flux_kind kind, primitive w, real sound_squared) {
  return !(per_slow_mach_squared(kind) * squared_speed(w) < sound_squared);
}

// Gas at rest has no eddies to keep.
INLINE bool is_slow(flux_kind kind, primitive w, real sound_squared) {
  return (int)(squared_speed(w) > 0) & (int)!is_fast(kind, w, sound_squared);
}

// In one operation, where a GPU takes three for the greater of two doubles.
INLINE real twice_positive_part(real a) { return a + magnitude(a); }

// Squared. A power of two fits in a GPU's instruction.
#define LEAST_GRADIENT (sizeof(real) == sizeof(float) ? (real)0x1p-100 : (real)0x1p-930)

// How much of a velocity gradient is not dilatation (after Ducros and others 1999):
//
//     1 - (u_x + v_y)^2 / (u_x^2 + v_y^2 + v_x^2),  or 0 if that is less.
//
// It is 1 in an eddy or a potential flow, and 0 in a plane wave or jump at any slant, which so
// keeps HLLC and its limiter. A whole cell's face leaves out the shear v_x, which HLLC does not
// damp: it would outweigh a weak jump that crosses it, and let that ring.
INLINE real twice_solenoidal_share(real normal, real transverse, real shear_squared) {
  const real all =
      shear_squared + fused(normal, normal, fused(transverse, transverse, LEAST_GRADIENT));
  return twice_positive_part(fused(-2, normal * transverse, shear_squared)) * reciprocal(all);
}

// K is of third order. Kept within a multiple of WENO's jump, it leaves that scheme its own.
INLINE real weno_excess(real jump, real k) {
  return jump - with_sign_of(lesser(magnitude(k), 8 * magnitude(jump)), k);
}

// The slowness, 2 (1 - (M / limit)^2) kept within 0 and 1, is full up to 0.7 of the limit. This is
// 2 Z times it. Z is spelt as in hllc.h, so that a compiler can take its reciprocal from there.
INLINE real twice_slow_impedance(flux_kind kind, primitive left, primitive right, real sound) {
  const real impedance = left.density * sound + right.density * sound,
             inverse = reciprocal(impedance);
  const real u = left.velocity_x + right.velocity_x, v = left.velocity_y + right.velocity_y,
             squared = sound * sound;
  const real room = fused((real)-0.5 * per_slow_mach_squared(kind), fused(u, u, v * v), squared);
  const real slowness = twice_positive_part(room + squared) - twice_positive_part(room); // x 2 c^2
  return (((left.density * inverse) * (right.density * inverse)) * slowness) * impedance;
}

// `excess` is J_0 - K, times twice the solenoidal share and the flux's own scale.
INLINE void relieve_flux(flux_kind kind, primitive left, primitive right, real sound, real excess,
                         real *momentum, real *energy) {
  const real push = twice_slow_impedance(kind, left, right, sound) * excess;
  *momentum = fused((real)-0.25, push, *momentum);
  *energy = fused((real)-0.125 * push, left.velocity_x + right.velocity_x, *energy);
}

#endif
