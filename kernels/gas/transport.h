// Viscosity, conduction and diffusion: the fluxes of the Navier-Stokes equations (Toro,
// section 1.3),
//
//     tau = mu (grad u + grad u^T - 2/3 div u),    q = -kappa grad T,    j = -rho D grad s.
//
// mu may be a formula, which its routine gives, and kappa = mu cp / Pr. A
// mixture has the means of its gases', weighted by their moles. Temperatures here are times the
// first gas's gas constant, so they are the pressure times the molar volume.
//
// An explicit step is stable if dt <= 1 / (2 nu (1/dx^2 + 1/dy^2)), for the greatest diffusivity
// nu. That rate adds to the one of the waves.
#ifndef FLOWINIT_GAS_TRANSPORT_H
#define FLOWINIT_GAS_TRANSPORT_H

#include "gas/mixture.h"
#include "routine/routine.h"

typedef struct {
  real viscosity, conductivity;
} transport;

INLINE transport uniform_transport(const transport_laws *laws, int k) {
  const transport t = {(real)laws->viscosities[k],
                       (real)(laws->viscosities[k] * laws->conduction_per_viscosity[k])};
  return t;
}

INLINE transport transport_with(const transport_laws *laws, int k, real viscosity) {
  const transport t = {viscosity, viscosity * (real)laws->conduction_per_viscosity[k]};
  return t;
}

INLINE bool is_viscosity(real value) { return (int)(value >= 0) & (int)(value < 1 / REAL_TINY); }

// Moles per mass, over the first gas's.
INLINE real relative_moles(const gas_mixture *m, const mixed_primitive *w) {
  real moles = 1;
  EACH_SCALAR_OF(m) {
    if (k > 0 && k < MAX_GASES && k < first_tracer_of(m))
      moles += w->scalars[k] * (real)(m->gas_constant[k % MAX_GASES] / m->gas_constant[0] - 1);
  }
  return moles;
}

INLINE real temperature_of(const gas_mixture *m, const mixed_primitive *w) {
  return w->flow.pressure * reciprocal(w->flow.density * relative_moles(m, w));
}

// `sum` starts as the first gas's, and takes each other's in turn.
INLINE transport mixed_in(transport sum, transport first, transport other, real mole_fraction) {
  const real share = greater(mole_fraction, 0);
  // Fractions may sum to just over 1. A formula's own fault must still show.
  const real viscosity = sum.viscosity + share * (other.viscosity - first.viscosity);
  const int is_sound = (int)is_viscosity(sum.viscosity) & (int)is_viscosity(other.viscosity);
  const transport t = {
      is_sound ? greater(viscosity, 0) : -1,
      greater(sum.conductivity + share * (other.conductivity - first.conductivity), 0)};
  return t;
}

// What a cell's transport follows from. The march finds the same bits.
typedef struct {
  real molar_volume, mole_fractions[MAX_GASES], viscosities[MAX_GASES];
} viscous_state;

#define EACH_OTHER_GAS(m) UNROLL for (int k = 1; k < MAX_GASES; k++) if (k < first_tracer_of(m))

// `at` is the cell's place in the planes.
INLINE viscous_state viscous_state_of(const context *ctx, const mixed_conserved *u, ptrdiff_t at) {
  const gas_mixture *m = mixture_at(ctx);
  const any_real *moles_per_mass = ctx->parameters.moles_per_mass;
  real moles = u->flow.density;
  EACH_OTHER_GAS(m) { moles = fused(u->scalars[k], moles_per_mass[k].IN_REAL - 1, moles); }
  viscous_state s = {reciprocal(moles)};
  EACH_OTHER_GAS(m) {
    s.mole_fractions[k] = u->scalars[k] * moles_per_mass[k].IN_REAL * s.molar_volume;
  }
  const real temperature =
      s.molar_volume * to_primitive(gas_carrying(m, first_gas(ctx), u->scalars), u->flow,
                                    reciprocal(u->flow.density))
                           .pressure;
  routine_cells one = {{&u->flow.density, &temperature}, {0}, at};
  UNROLL for (int k = 0; k < MAX_GASES; k++) {
    s.viscosities[k] = (real)ctx->parameters.transport.viscosities[k];
    one.outputs[k] = &s.viscosities[k];
  }
  if (TERMS(ctx).has_viscosity_formula)
    run_routine(ctx, VISCOSITY_ROUTINE, &one, 0, 1);
  return s;
}

INLINE transport transport_of(const context *ctx, const viscous_state *s) {
  const transport_laws *laws = &ctx->parameters.transport;
  const transport first = transport_with(laws, 0, s->viscosities[0]);
  transport sum = first;
  EACH_OTHER_GAS(mixture_at(ctx)) {
    sum = mixed_in(sum, first, transport_with(laws, k, s->viscosities[k]), s->mole_fractions[k]);
  }
  return sum;
}

// The gases within a cell may differ in temperature, and its G = 1 / (gamma - 1) then differs from
// G1, the mean of theirs by moles. Conduction ends that at the rate at which it evens out
// neighbouring cells, and at constant energy:
//
//     G_t + u . grad G = 2 alpha (1/dx^2 + 1/dy^2) (G1 - G),    alpha = kappa / (rho cv).
//
// This is what G gains in a step. `reach` is 2 dt (1/dx^2 + 1/dy^2), and rho cv is G times the
// moles.
INLINE real thermal_relaxation(real reach, real conductivity, real molar_volume, real own,
                               real at_one_temperature) {
  return lesser(reach * conductivity * molar_volume * reciprocal(own), 1) *
         (at_one_temperature - own);
}

// A face's coefficient. This mean is exact for layers, and at most twice either cell's.
INLINE real harmonic_mean(real a, real b) {
  return 2 * (a * b) * reciprocal(greater(a + b, REAL_TINY));
}

// For a face normal to x. `other_divergence` is the rest of div u: v_y, and v / r about an axis.
typedef struct {
  real u, v, u_x, v_x, temperature_x, u_y, other_divergence;
} face_motion;

typedef struct {
  real normal, shear, energy;
} viscous_flux;

INLINE viscous_flux viscous_flux_in_x(transport t, face_motion f) {
  const real normal = (real)(-2.0 / 3) * t.viscosity * fused(2, f.u_x, -f.other_divergence),
             shear = -t.viscosity * (f.v_x + f.u_y);
  const viscous_flux flux = {
      normal, shear, fused(f.u, normal, fused(f.v, shear, -t.conductivity * f.temperature_x))};
  return flux;
}

// What the hoop stress adds to the pressure. `spreading` is v / r.
INLINE real hoop_pressure(real viscosity, real spreading, real planar_divergence) {
  return (real)(-2.0 / 3) * viscosity * fused(2, spreading, -planar_divergence);
}

INLINE bool diffuses(const context *ctx) {
  return TERMS(ctx).viscosity || TERMS(ctx).tracers_diffuse;
}

INLINE real uniform_diffusive_speed(real speed_times_density, real tracer_speed, real density) {
  return greater(speed_times_density * reciprocal(density), tracer_speed);
}

// Infinite for a viscosity that is negative or not finite.
INLINE real varying_diffusive_speed(real stiffness, real tracer_speed, transport t,
                                    real gamma_less_one, real specific_volume, real molar_volume) {
  const real fastest = greater((real)(4.0 / 3) * t.viscosity * specific_volume,
                               t.conductivity * gamma_less_one * molar_volume);
  return is_viscosity(t.viscosity) ? greater(stiffness * fastest, tracer_speed) : (real)INFINITY;
}

// Of a physical state.
INLINE real diffusive_speed(const context *ctx, const mixed_conserved *u, ptrdiff_t at) {
  const transport_laws *laws = &ctx->parameters.transport;
  if (TERMS(ctx).viscosity != VARYING)
    return uniform_diffusive_speed((real)laws->speed_times_density, (real)laws->tracer_speed,
                                   u->flow.density);
  const viscous_state s = viscous_state_of(ctx, u, at);
  return varying_diffusive_speed(
      (real)laws->stiffness, (real)laws->tracer_speed, transport_of(ctx, &s),
      gas_carrying(mixture_at(ctx), first_gas(ctx), u->scalars).gamma_less_one,
      reciprocal(u->flow.density), s.molar_volume);
}

// The whole speed that limits the time step. Infinite for a state that is not physical.
INLINE real limiting_speed(const context *ctx, const mixed_conserved *u, ptrdiff_t at) {
  const real waves =
      signal_speed(gas_carrying(mixture_at(ctx), first_gas(ctx), u->scalars), u->flow);
  return diffuses(ctx) && waves < (real)INFINITY ? waves + diffusive_speed(ctx, u, at) : waves;
}

#endif
