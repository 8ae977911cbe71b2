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

// As in axis_cell. Fluxes come times the step over the *least* cell size, so that both cells of a
// face have the same one, and each weights their difference.
typedef struct {
  lanes length, weight, face_weight, west_face_weight;
} column_scales;

typedef struct {
  real length, weight, face_weight;
} row_scales;

typedef struct {
  column_scales columns;
  const context *ctx;
  gas gas;                         // the first
  real dt, dt_over_dx, dt_over_dy; // the least sizes
  bool has_uneven_rows;
  strip cells;
  ptrdiff_t stride; // from a row to the next
  ptrdiff_t at;     // FIRST_LANE's cell in the row being worked on
  int i, j;         // its place in the patch
  bool is_far;      // from every body, so that their map need not be read
} march;

// No store to a row's lanes changes it.
typedef const march *__restrict march_view;

INLINE void scale_columns(march *m, march_features f) {
  column_scales *to = &m->columns;
  EACH_CELL(m->cells, 3, 3) {
    to->length[n] = to->weight[n] = to->face_weight[n] = to->west_face_weight[n] = 1;
  }
  if (f.uneven & 1)
    EACH_RARE_CELL(m->cells, 3, 3) {
      const int i = m->i + n - FIRST_LANE;
      const axis_cell *own = cell_on_axis(&m->ctx->patch.grid, 0, i);
      to->length[n] = own->length.IN_REAL;
      to->weight[n] = own->weight.IN_REAL;
      to->face_weight[n] = own->face_weight.IN_REAL;
      to->west_face_weight[n] = cell_on_axis(&m->ctx->patch.grid, 0, i - 1)->face_weight.IN_REAL;
    }
}

INLINE void place_march(march *m, march_features f, const context *ctx, step_plan plan, strip cells,
                        int i, int j) {
  m->ctx = ctx;
  m->gas = first_gas(ctx);
  m->dt = (real)plan.dt;
  m->dt_over_dx = (real)plan.dt_over_dx;
  m->dt_over_dy = (real)plan.dt_over_dy;
  m->has_uneven_rows = f.uneven & 2;
  m->cells = cells;
  m->stride = (ptrdiff_t)(ctx->patch.pitch / sizeof(real));
  m->at = cell_offset(ctx, i, j);
  m->i = i;
  m->j = j;
  m->is_far = false;
  scale_columns(m, f);
}

// Of the row that lies `rows` above the one being worked on.
INLINE row_scales scales_above(const march *m, int rows) {
  const row_scales even = {1, 1, 1};
  if (!m->has_uneven_rows)
    return even;
  const axis_cell *own =
      cell_on_axis(&m->ctx->patch.grid, 1, m->ctx->patch.first_row + m->j + rows);
  const row_scales scales = {own->length.IN_REAL, own->weight.IN_REAL, own->face_weight.IN_REAL};
  return scales;
}

// The step over a cell's own width, and over a row's own height.
INLINE real dt_over_width(const march *m, int n) { return m->dt_over_dx * m->columns.weight[n]; }
INLINE real dt_over_height(const march *m, int rows) {
  return m->dt_over_dy * scales_above(m, rows).weight;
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
