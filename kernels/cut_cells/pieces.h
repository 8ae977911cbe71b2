// What the kernels over the pieces of abi/cut_cell.h share: a piece's state, and its slopes.
#ifndef FLOWINIT_CUT_CELLS_PIECES_H
#define FLOWINIT_CUT_CELLS_PIECES_H

#include "scheme/runge_kutta.h"
#include "scheme/sources.h"

// Per unit of the patch's `spacing`.
typedef struct {
  real x, y;
} gradient;

INLINE real along_gradient(gradient g, const double offset[2]) {
  return g.x * (real)offset[0] + g.y * (real)offset[1];
}

INLINE gradient scaled_gradient(real scale, gradient g) {
  const gradient scaled = {scale * g.x, scale * g.y};
  return scaled;
}

INLINE void add_to_gradient(gradient *g, real amount, const double direction[2]) {
  g->x = fused(amount, (real)direction[0], g->x);
  g->y = fused(amount, (real)direction[1], g->y);
}

// The variables that have slopes are those of march/scalars.h: the moles for the density, the
// velocity and the pressure; then G, the mole fractions, and the tracers per mass.
INLINE bool is_gas_fraction(const gas_mixture *m, int v) {
  return v > STATE_SIZE && v < STATE_SIZE + first_tracer_of(m);
}
INLINE bool is_tracer(const gas_mixture *m, int v) { return v >= STATE_SIZE + first_tracer_of(m); }

INLINE real molar_mass_of(const context *ctx, int v) {
  return ctx->parameters.molar_mass[(unsigned)(v - STATE_SIZE) % MAX_GASES].IN_REAL;
}

INLINE gas gas_of_values(const context *ctx, const cell_values *values) {
  return gas_carrying(mixture_at(ctx), first_gas(ctx), values->value + STATE_SIZE);
}

INLINE cell_values molar_values(const context *ctx, const cell_values *u) {
  const gas_mixture *m = mixture_at(ctx);
  const any_real *moles_per_mass = ctx->parameters.moles_per_mass;
  const real specific_volume = reciprocal(u->value[DENSITY]);
  const primitive flow = to_primitive(gas_of_values(ctx, u), flow_of(u), specific_volume);
  cell_values w = {{flow.density, flow.velocity_x, flow.velocity_y, flow.pressure}};
  EACH_OTHER_GAS(m) {
    w.value[W_DENSITY] =
        fused(u->value[STATE_SIZE + k], moles_per_mass[k].IN_REAL - 1, w.value[W_DENSITY]);
  }
  const real molar_volume = has_gases(m) ? reciprocal(w.value[W_DENSITY]) : 0;
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    w.value[v] = is_tracer(m, v) ? u->value[v] * specific_volume
                 : k == 0        ? u->value[v]
                          : u->value[v] * moles_per_mass[k % MAX_GASES].IN_REAL * molar_volume;
  }
  return w;
}

// Over the first gas's.
INLINE real mean_molar_mass(const context *ctx, const cell_values *w) {
  real mean = 1;
  EACH_OTHER_GAS(mixture_at(ctx)) {
    mean = fused(w->value[STATE_SIZE + k], molar_mass_of(ctx, STATE_SIZE + k) - 1, mean);
  }
  return mean;
}

INLINE primitive molar_flow_of(const cell_values *w) {
  const primitive flow = {w->value[W_DENSITY], w->value[W_VELOCITY_X], w->value[W_VELOCITY_Y],
                          w->value[W_PRESSURE]};
  return flow;
}

INLINE mixed_primitive state_of_values(const context *ctx, const cell_values *w) {
  const gas_mixture *m = mixture_at(ctx);
  const real molar_mass = mean_molar_mass(ctx, w),
             per_mass = has_gases(m) ? reciprocal(molar_mass) : 1;
  mixed_primitive state = {molar_flow_of(w)};
  state.flow.density *= molar_mass;
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    state.scalars[k] =
        is_gas_fraction(m, v) ? w->value[v] * molar_mass_of(ctx, v) * per_mass : w->value[v];
  }
  return state;
}

enum { DIFFUSING = 3, TEMPERATURE_DIFFUSING = 2 }; // the two velocities, and that

// See slots.h. It is all 0 elsewhere.
typedef struct {
  real friction, cooling; // k and r, times the spacing
  gradient velocity;      // U
  real temperature;       // T_w
  real slowness;          // the friction over the speed of sound
  real firmness;          // a wall's shear rate over the gas's speed
  bool is_sheared;        // both walls stick
} slot_rule;

typedef struct {
  bool is_in_shock, is_at_fault;
  real density;
  gradient gravity;
  real solenoidal; // twice its share, for scheme/low_mach.h; 0 where all damping is needed
  real wall_speed; // the most that a wall's wave speed may be; infinite unless the place is tight
  real mixing;     // how far its pools must even their gas out: see redistribution.h
  real earlier_g;  // at the stage's start, as are the next three
  real diffusing[DIFFUSING];
  gradient gradients[DIFFUSING]; // not limited
  transport transport;
  slot_rule slot;
  struct {
    real centre; // at the time of the fluxes
    gradient slope;
    real floor, ceiling; // that a slope may take a scalar to
  } of[CONSERVED_VALUES];
} piece_work;

typedef char piece_work_fits[sizeof(piece_work) <= PIECE_WORK_BYTES ? 1 : -1];

INLINE piece_work *work_of(const context *ctx, int piece) {
  return (piece_work *)((char *)ctx->patch.bodies.work + (size_t)piece * PIECE_WORK_BYTES);
}

// Of that, only what the run has. A GPU would read each member back after any store.
INLINE void store_work(const context *ctx, const piece_work *from, piece_work *to) {
  to->is_in_shock = from->is_in_shock;
  to->is_at_fault = from->is_at_fault;
  to->density = from->density;
  to->gravity = from->gravity;
  to->solenoidal = from->solenoidal;
  to->wall_speed = from->wall_speed;
  to->mixing = from->mixing;
  to->earlier_g = from->earlier_g;
  UNROLL for (int n = 0; n < DIFFUSING; n++) {
    to->diffusing[n] = from->diffusing[n];
    if (TERMS(ctx).viscosity)
      to->gradients[n] = from->gradients[n];
  }
  if (TERMS(ctx).viscosity) {
    to->transport = from->transport;
    to->slot = from->slot;
  }
  EACH_CONSERVED(mixture_at(ctx)) { to->of[v] = from->of[v]; }
}

// What the density's slope adds to the hydrostatic pressure at an offset from the centroid. Without
// it, the two sides of a slanting face would differ, and stir an atmosphere.
INLINE real stratified_rise(const piece_work *work, const double arm[2]) {
  return (real)0.5 * work->density * reciprocal(work->of[W_DENSITY].centre) *
         along_gradient(work->of[W_DENSITY].slope, arm) * along_gradient(work->gravity, arm);
}

// At an offset from the centroid.
INLINE mixed_primitive state_in_piece(const context *ctx, const piece_work *work,
                                      const double arm[2]) {
  cell_values w = {{0}};
  EACH_CONSERVED(mixture_at(ctx)) {
    w.value[v] = work->of[v].centre + along_gradient(work->of[v].slope, arm);
  }
  if (TERMS(ctx).gravity)
    w.value[W_PRESSURE] += stratified_rise(work, arm);
  return state_of_values(ctx, &w);
}

// What the pressure would be there if the piece's gas were at rest.
INLINE real resting_pressure(const context *ctx, const piece_work *work, const double arm[2]) {
  const real pressure = work->of[W_PRESSURE].centre;
  return TERMS(ctx).gravity ? fused(work->density, along_gradient(work->gravity, arm), pressure) +
                                  stratified_rise(work, arm)
                            : pressure;
}

// Rates of change of a piece's conserved variables, times its size and the spacing.
INLINE double *receipt_at(const context *ctx, int receipt) {
  return ctx->patch.bodies.receipts +
         (ptrdiff_t)receipt * (STATE_SIZE + scalar_count(mixture_at(ctx)));
}

// Another rank's pieces are worked on as far as this one's results depend on them.
INLINE int rows_beyond_patch(const context *ctx, const cut_piece *p) {
  return p->j < 0 ? -p->j : p->j - ctx->patch.rows + 1;
}

// As in march/reading.h, the step's start stands in for a stage that is not physical.
INLINE cell_values physical_values(const context *ctx, ptrdiff_t at, cell_values u) {
  return ctx->substep.stage > 0 && !is_gas(flow_of(&u)) ? values_of_cell(ctx, &ctx->patch.start, at)
                                                        : u;
}

INLINE cell_values values_of_piece(const context *ctx, const cut_piece *p) {
  return physical_values(ctx, p->at, values_of_cell(ctx, &ctx->patch.planes, p->at));
}

#endif
