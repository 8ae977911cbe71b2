// What all the parts of a march share.
#ifndef FLOWINIT_MARCH_MARCH_H
#define FLOWINIT_MARCH_MARCH_H

#include "march/lanes.h"
#include "scheme/runge_kutta.h"
#include "scheme/time_step.h"

// What changes the inner loop: the model, and whether the faces of marked cells are of first order.
// On a GPU they are constants. On a CPU each routine branches on them once a row, never once a
// cell.
#ifdef __CUDACC__
struct march_features : fixed_terms {
  MODEL_METHOD(FIXED_MEMBER)
  FIXED_MEMBER(bool, is_correction)
};
#else
typedef struct {
  MODEL_TERMS(DECLARE_MEMBER)
  MODEL_METHOD(DECLARE_MEMBER)
  bool is_correction;
} march_features;
#endif

// How many rows above the one being worked on the march reads.
INLINE int lookahead(march_features f) { return f.scheme == SCHEME_WENO5 ? 2 : 1; }

INLINE bool has_diffusion(march_features f) { return f.viscosity || f.tracers_diffuse; }

// Whether anything but the Euler fluxes changes the flow.
INLINE bool is_forced(march_features f) {
  return f.is_axisymmetric || f.sourced || f.gravity || f.viscosity;
}

// What is special about a cell; a ghost cell may also have a wall's STOPS_GAS and the like. A face
// has the flags of both its cells.
enum { SHOCK_IN_X = 1, SHOCK_IN_Y = 2, AT_FAULT = 4, IS_LISTED = 8, IS_SLOW = 128 };

// The compiler drops an addition of -0.0, but not of +0.0.
#define NOTHING ((real)-0.0)

#define EACH_FACE UNROLL for (int face = LEFT; face < SIDE_COUNT; face++)

typedef struct {
  const context *ctx;
  gas gas; // the first
  real dt, dt_over_dx, dt_over_dy;
  strip cells;
  ptrdiff_t stride; // from a row to the next
  ptrdiff_t at;     // FIRST_LANE's cell in the row being worked on
  int i, j;         // its place in the patch
  bool is_far;      // from every body, so that their map need not be read
} march;

// No store to a row's lanes changes it.
typedef const march *__restrict march_view;

INLINE march march_from(const context *ctx, step_plan plan, strip cells, int i, int j) {
  const march m = {ctx,
                   first_gas(ctx),
                   (real)plan.dt,
                   (real)plan.dt_over_dx,
                   (real)plan.dt_over_dy,
                   cells,
                   cell_offset(ctx, 0, 1),
                   cell_offset(ctx, i, j),
                   i,
                   j};
  return m;
}

INLINE void wind_next_clock(const context *ctx, step_plan plan) {
  ctx->patch.clock[1].time = plan.end;
  if (ctx->substep.is_correction)
    ctx->patch.clock[1].speed = 0; // for the next inspection to raise
}

INLINE cell_mark mark_at(const march *m, int n, int east, int north) {
  return m->ctx->substep.marks[m->at + north * m->stride + (n - FIRST_LANE + east)];
}

// In a correction, both cells show their own states on a face of a cell at fault.
INLINE bool is_flat(const march *m, int n, int face) {
  return mark_at(m, n, 0, 0) |
         mark_at(m, n, (face == RIGHT) - (face == LEFT), (face == TOP) - (face == BOTTOM));
}

INLINE real curvature_above(const march *m, march_features f, int rows) {
  return f.is_axisymmetric ? curvature_of_row(m->ctx, m->j + rows) : 0;
}

// With a constant for `is_mixed`, one gas costs nothing.
INLINE gas gas_in_lane(const march *m, bool is_mixed, const real *energy_per_pressure, int n) {
  return is_mixed ? gas_with(m->gas, energy_per_pressure[n]) : m->gas;
}

// Calls a routine with a constant for its first argument, so that its loops have no branch.
#define WITH_CONSTANT(routine, condition, ...)                                                     \
  ((condition) ? routine(true, __VA_ARGS__) : routine(false, __VA_ARGS__))

// A CPU's loop that tests a feature stays scalar. So it does harmless work for one that is absent,
// or else it is compiled twice, with the feature fixed in `f`.
INLINE bool may_have(bool feature) { return !IS_GPU || feature; }

#ifdef __CUDACC__
#define WITH_FIXED(feature, call) call
#else
#define WITH_FIXED(feature, call) ((feature) ? ((feature) = true, call) : ((feature) = false, call))
#endif

#endif
