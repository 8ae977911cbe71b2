// Viscosity, conduction and diffusion: the fluxes of the Navier-Stokes equations (Toro,
// section 1.3),
//
//     tau = mu (grad u + grad u^T - 2/3 div u),    q = -kappa grad T,    j = -rho D grad s.
//
// mu may follow Sutherland's law, mu0 (T / T0)^1.5 (T0 + S) / (T + S), and kappa = mu cp / Pr. A
// mixture has the means of its gases', weighted by their moles. Temperatures here are times the
// first gas's gas constant, so they are the pressure times the molar volume.
//
// An explicit step is stable if dt <= 1 / (2 nu (1/dx^2 + 1/dy^2)), for the greatest diffusivity
// nu. That rate adds to the one of the waves.
#ifndef FLOWINIT_GAS_TRANSPORT_H
#define FLOWINIT_GAS_TRANSPORT_H

#include "gas/mixture.h"

typedef struct {
  real viscosity, conductivity;
} transport;

INLINE transport uniform_transport(const transport_laws *laws, int k) {
  const transport t = {(real)laws->viscosities[k],
                       (real)(laws->viscosities[k] * laws->conduction_per_viscosity[k])};
  return t;
}

INLINE transport sutherland_transport(const transport_laws *laws, int k, real temperature) {
  const real reference = (real)laws->reference_temperature[k],
             offset = (real)laws->sutherland_temperature[k];
  const real ratio = temperature * reciprocal(reference);
  const real factor =
      ratio * square_root(ratio) * ((reference + offset) * reciprocal(temperature + offset));
  const transport base = uniform_transport(laws, k),
                  t = {factor * base.viscosity, factor * base.conductivity};
  return t;
}

INLINE bool follows_sutherland(const transport_laws *laws, int k) {
  return laws->reference_temperature[k] > 0;
}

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

INLINE transport transport_of_gas(const transport_laws *laws, int k, real temperature) {
  return follows_sutherland(laws, k) ? sutherland_transport(laws, k, temperature)
                                     : uniform_transport(laws, k);
}

// `sum` starts as the first gas's, and takes each other's in turn.
INLINE transport mixed_in(transport sum, transport first, transport other, real mole_fraction) {
  const real share = greater(mole_fraction, 0);
  const transport t = {
      greater(sum.viscosity + share * (other.viscosity - first.viscosity), 0),
      greater(sum.conductivity + share * (other.conductivity - first.conductivity), 0)};
  return t;
}

INLINE transport transport_of(const context *ctx, const mixed_primitive *w) {
  const gas_mixture *m = mixture_at(ctx);
  const real temperature = temperature_of(m, w), per_mole = reciprocal(relative_moles(m, w));
  const transport first = transport_of_gas(&ctx->parameters.transport, 0, temperature);
  transport sum = first;
  UNROLL for (int k = 1; k < MAX_GASES; k++) {
    if (k < first_tracer_of(m))
      sum = mixed_in(sum, first, transport_of_gas(&ctx->parameters.transport, k, temperature),
                     w->scalars[k] * per_mole * (real)(m->gas_constant[k] / m->gas_constant[0]));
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

// Of a physical state.
INLINE real diffusive_speed(const context *ctx, const mixed_conserved *u) {
  const transport_laws *laws = &ctx->parameters.transport;
  if (TERMS(ctx).viscosity != VARYING)
    return uniform_diffusive_speed((real)laws->speed_times_density, (real)laws->tracer_speed,
                                   u->flow.density);
  const mixed_primitive w = to_mixed_primitive(mixture_at(ctx), first_gas(ctx), u);
  const transport t = transport_of(ctx, &w);
  const real of_heat = t.conductivity *
                       gas_carrying(mixture_at(ctx), first_gas(ctx), w.scalars).gamma_less_one *
                       reciprocal(relative_moles(mixture_at(ctx), &w));
  return greater((real)laws->stiffness * greater((real)(4.0 / 3) * t.viscosity, of_heat) *
                     reciprocal(w.flow.density),
                 (real)laws->tracer_speed);
}

// The whole speed that limits the time step. Infinite for a state that is not physical.
INLINE real limiting_speed(const context *ctx, const mixed_conserved *u) {
  const real waves =
      signal_speed(gas_carrying(mixture_at(ctx), first_gas(ctx), u->scalars), u->flow);
  return diffuses(ctx) && waves < (real)INFINITY ? waves + diffusive_speed(ctx, u) : waves;
}

#endif
