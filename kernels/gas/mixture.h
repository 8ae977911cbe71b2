// Several ideal gases, and tracers. Beside the four Euler fields, a flow carries
//
//     with n > 1 gases:   G = 1 / (gamma - 1),  then rho Y for each gas but the first
//     for each tracer:    rho times the tracer
//
// where Y is a mass fraction. All are conserved but G, which moves with the gas:
// G_t + u . grad G = 0. The pressure then stays uniform across a moving interface, as it would not
// if gamma came from the fractions (Abgrall 1996; Allaire, Clerc and Kokh 2002).
//
// Scalar k has the plane scalar_field(k). Its partner, the next, holds it per unit mass;
// G's holds the first gas's fraction.
#ifndef FLOWINIT_GAS_MIXTURE_H
#define FLOWINIT_GAS_MIXTURE_H

#include "gas/ideal_gas.h"

enum { ENERGY_PER_PRESSURE = FLOW_FIELDS }; // G's field, in a mixture

#ifdef __CUDACC__ // every kernel is compiled for these counts
INLINE int first_tracer_of(const gas_mixture *) { return RUN_gases; }
INLINE int scalar_count(const gas_mixture *) { return RUN_scalars; }
#else
INLINE int first_tracer_of(const gas_mixture *m) { return m->gases > 1 ? m->gases : 0; }
INLINE int scalar_count(const gas_mixture *m) { return first_tracer_of(m) + m->tracers; }
#endif
INLINE bool has_gases(const gas_mixture *m) { return first_tracer_of(m) > 0; }
INLINE const gas_mixture *mixture_at(const context *ctx) { return &ctx->parameters.mixture; }
INLINE int scalar_field(int k) { return FLOW_FIELDS + 2 * k; }

// The field of conserved variable v: the flow's four, and then the scalars.
INLINE int conserved_field(int v) { return v < STATE_SIZE ? v : scalar_field(v - STATE_SIZE); }

// Over the scalars. A GPU unrolls this, which keeps a state in registers. It must: nvcc 13.0
// has given two live states that were indexed at run time the same place on the stack.
#ifdef __CUDACC__
#define EACH_SCALAR_OF(m) UNROLL for (int k = 0; k < MAX_SCALARS; k++) if (k < scalar_count(m))
#else
#define EACH_SCALAR_OF(m) for (int k = 0; k < scalar_count(m); k++)
#endif

// The place, among a state's POINT_VALUES, of scalar k's partner.
INLINE int value_of_scalar(const gas_mixture *m, int k) {
  return k < first_tracer_of(m) ? FIRST_FRACTION + k : FIRST_TRACER + k - first_tracer_of(m);
}

INLINE gas gas_with(gas g, real energy_per_pressure) {
  g.energy_per_pressure = energy_per_pressure;
  g.gamma_less_one = reciprocal(energy_per_pressure);
  g.gamma = 1 + g.gamma_less_one;
  g.root_gamma = square_root(g.gamma);
  return g;
}

INLINE double mixed_gas_constant(const gas_mixture *m, const double *fractions) {
  double sum = has_gases(m) ? 0 : m->gas_constant[0];
  for (int k = 0; k < first_tracer_of(m); k++)
    sum += fractions[k] * m->gas_constant[k];
  return sum;
}

// G of gases at one temperature: the mean of theirs, weighted by their partial pressures.
INLINE double mixed_energy_per_pressure(const gas_mixture *m, const double *fractions) {
  if (!has_gases(m))
    return 1 / (m->gamma[0] - 1);
  const double gas_constant = mixed_gas_constant(m, fractions);
  double sum = 0;
  for (int k = 0; k < first_tracer_of(m); k++)
    sum += fractions[k] * m->gas_constant[k] / gas_constant / (m->gamma[k] - 1);
  return sum;
}

INLINE double gamma_of(const gas_mixture *m, const double *fractions) {
  return has_gases(m) ? 1 + 1 / mixed_energy_per_pressure(m, fractions) : m->gamma[0];
}

// A state with what it carries: G as it is, and the others per unit mass.
typedef struct {
  primitive flow;
  real scalars[MAX_SCALARS];
} mixed_primitive;

typedef struct {
  conserved flow;
  real scalars[MAX_SCALARS];
} mixed_conserved;

// From conserved fields that lie `stride` apart.
INLINE mixed_conserved state_among(const gas_mixture *m, const double *values, ptrdiff_t stride) {
  mixed_conserved u = {
      {(real)values[0], (real)values[stride], (real)values[2 * stride], (real)values[3 * stride]}};
  EACH_SCALAR_OF(m)
  u.scalars[k] = (real)values[(STATE_SIZE + k) * stride];
  return u;
}

INLINE void put_among(const gas_mixture *m, double *values, ptrdiff_t stride,
                      const mixed_conserved *u) {
  const double flow[] = {u->flow.density, u->flow.momentum_x, u->flow.momentum_y, u->flow.energy};
  for (int v = 0; v < STATE_SIZE + scalar_count(m); v++)
    values[v * stride] = v < STATE_SIZE ? flow[v] : u->scalars[v - STATE_SIZE];
}

INLINE bool is_per_mass(const gas_mixture *m, int k) { return k > 0 || !has_gases(m); }

// `g` is the first gas.
INLINE gas gas_carrying(const gas_mixture *m, gas g, const real *scalars) {
  return has_gases(m) ? gas_with(g, scalars[0]) : g;
}

INLINE mixed_conserved to_mixed_conserved(const gas_mixture *m, gas g, const mixed_primitive *w) {
  mixed_conserved u = {to_conserved(gas_carrying(m, g, w->scalars), w->flow)};
  EACH_SCALAR_OF(m)
  u.scalars[k] = is_per_mass(m, k) ? w->flow.density * w->scalars[k] : w->scalars[k];
  return u;
}

INLINE mixed_primitive to_mixed_primitive(const gas_mixture *m, gas g, const mixed_conserved *u) {
  mixed_primitive w = {
      to_primitive(gas_carrying(m, g, u->scalars), u->flow, reciprocal(u->flow.density))};
  EACH_SCALAR_OF(m)
  w.scalars[k] = is_per_mass(m, k) ? u->scalars[k] / u->flow.density : u->scalars[k];
  return w;
}

#endif
