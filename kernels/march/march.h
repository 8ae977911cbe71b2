// What all the stages of a march share.
#ifndef FLOWINIT_MARCH_H
#define FLOWINIT_MARCH_H

#include "lanes.h"
#include "physics/runge_kutta.h"
#include "physics/time_step.h"

// What changes the inner loop. A GPU kernel fixes these when it is compiled, or else reads them as
// the CPU does. Each stage branches once a row, never once a cell.
typedef struct {
  flux_kind flux;
  limiter_kind limiter;
  bool repairs;       // the faces of marked cells are of first order
  int gases, carried; // as first_tracer_of and carried_count give them
  int most_carried;   // a bound on the latter that a GPU kernel fixes
  scheme_kind scheme;
  bool has_bodies, is_axisymmetric, has_sources, tracers_diffuse;
  presence gravity, viscosity;
} run_features;
#ifndef __CUDACC__
typedef run_features march_features;
#endif

// How many rows above its own a round reads.
MARCH int lookahead(march_features f) { return f.scheme == SCHEME_WENO5 ? 2 : 1; }

MARCH bool has_diffusion(march_features f) { return f.viscosity || f.tracers_diffuse; }

// Whether anything but the Euler fluxes changes the flow.
MARCH bool is_forced(march_features f) {
  return f.is_axisymmetric || f.has_sources || f.gravity || f.viscosity;
}

// What is special about a cell; a ghost cell may also have a wall's STOPS_GAS and the like. A face
// has the flags of both its cells.
enum { SHOCK_IN_X = 1, SHOCK_IN_Y = 2, AT_FAULT = 4, IN_BAND = 8 };

// The compiler drops an addition of this zero, but not of the other.
#define NOTHING ((real)-0.0)

#define EACH_FACE UNROLL for (int face = LEFT; face < SIDE_COUNT; face++)

// Of each gas, over the first's; and their inverses.
typedef struct {
  real ratio[MAX_GASES], inverse[MAX_GASES];
} molar_masses;

INLINE molar_masses molar_masses_of(const gas_mixture *m) {
  molar_masses masses = {{0}};
  for (int k = 0; k < first_tracer_of(m); k++) {
    masses.ratio[k] = (real)(m->gas_constant[0] / m->gas_constant[k]);
    masses.inverse[k] = (real)(m->gas_constant[k] / m->gas_constant[0]);
  }
  return masses;
}

typedef struct {
  const subdomain *subdomain;
  const scheme *scheme;
  const planes *planes;
  gas gas; // the first
  const molar_masses *masses;
  real dt, dt_over_dx, dt_over_dy;
  strip cells;
  ptrdiff_t stride; // from a row to the next
  ptrdiff_t at;     // FIRST_LANE's cell in the row being worked on
  int i, j;         // its place in the subdomain
} march;

// No store to a row's lanes changes it.
typedef const march *__restrict march_view;

INLINE run_features features_of(const subdomain *sub, const scheme *s) {
  const run_features f = {s->flux,
                          s->limiter,
                          s->marks != NULL,
                          first_tracer_of(&sub->mixture),
                          carried_count(&sub->mixture),
                          MAX_CARRIED,
                          s->kind,
                          sub->bodies.map != NULL,
                          sub->is_axisymmetric,
                          s->source_planes[0] != NULL,
                          sub->transport.tracers_diffuse,
                          sub->gravity.presence,
                          sub->transport.viscosity};
  return f;
}

MARCH cell_mark mark_at(const march *m, int n, int east, int north) {
  return m->scheme->marks[m->at + north * m->stride + (n - FIRST_LANE + east)];
}

// In a repair, both cells show their own states on a face of a cell at fault.
MARCH bool is_flat(const march *m, int n, int face) {
  return mark_at(m, n, 0, 0) |
         mark_at(m, n, (face == RIGHT) - (face == LEFT), (face == TOP) - (face == BOTTOM));
}

MARCH real curvature_above(const march *m, march_features f, int rows) {
  return f.is_axisymmetric ? curvature_of_row(m->subdomain, m->j + rows) : 0;
}

// With a constant for `is_mixed`, one gas costs nothing.
MARCH gas gas_in_lane(const march *m, bool is_mixed, const real *energy_per_pressure, int n) {
  return is_mixed ? gas_with(m->gas, energy_per_pressure[n]) : m->gas;
}

// Calls a stage with a constant for its first argument, so that its loops have no branch.
#define WITH_CONSTANT(stage, condition, ...)                                                       \
  ((condition) ? stage(true, __VA_ARGS__) : stage(false, __VA_ARGS__))

// A CPU's loop that tests a feature stays scalar. So it does harmless work for one that is absent,
// or else it is compiled twice, with the feature fixed in `f`.
MARCH bool may_have(bool feature) { return !IS_GPU || feature; }

#ifdef __CUDACC__
#define WITH_FIXED(feature, call) call
#else
#define WITH_FIXED(feature, call) ((feature) ? ((feature) = true, call) : ((feature) = false, call))
#endif

#endif
