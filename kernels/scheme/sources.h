// Sources S of the conserved variables. Their routine gives the increments dt S.
//
// A Runge-Kutta stage adds those of the state that it starts from. MUSCL-Hancock takes the midpoint
// rule, with all of S at the time t + dt / 2. If A is the new U but for the sources,
//
//     U' = A + dt S((U + A + dt S(U)) / 2),
//
// and its predictor takes half of dt S(U).
//
// The routine also gives their *stiffness*: the square of dt times the fastest rate at which they
// change the state by its own size, or relax a disturbance of it. That rate sets the next step, and
// a step that proves too long for it is taken again. src/problem/sources.c has its formula.
#ifndef FLOWINIT_SCHEME_SOURCES_H
#define FLOWINIT_SCHEME_SOURCES_H

#include "grid/cells.h"
#include "grid/shapes.h"
#include "scheme/finite_volume.h"
#include "scheme/time_step.h"

INLINE bool is_sourced(int sourced, int v) { return sourced >> v & 1; }

// With the default cfl, a step is a fifth of the sources' time, and may prove to be two fifths.
#define SOURCE_STIFFNESS 4
#define SOURCE_TOLERANCE 2

// The leading bits of a stiffness, which order as it does, with a NaN last. They are cheap to
// compare, and precise enough for a time step.
INLINE int32_t grade_of(real stiffness) { return (int32_t)(bits_of(stiffness) >> 32) & 0x7fffffff; }

INLINE double stiffness_of(int32_t grade) {
  const double stiffness = from_bits((uint64_t)grade << 32);
  return stiffness < (double)INFINITY ? stiffness : (double)INFINITY;
}

INLINE void report_stiffness(const context *ctx, step_plan plan, int32_t grade) {
  const double courant = SOURCE_STIFFNESS * sqrt(stiffness_of(grade));
  // A step at most doubles, so that few are taken in vain.
  raise_to(&ctx->patch.clock[1].source_speed,
           fmax(courant * ctx->patch.spacing / plan.dt, 0.5 * ctx->patch.clock->source_speed));
  if (courant > SOURCE_TOLERANCE * ctx->parameters.cfl)
    raise_to(&ctx->patch.clock[1].was_too_long, 1);
}

INLINE real midway(real start, real advanced, real increment) {
  return (real)0.5 * (start + (advanced + increment));
}

// Whether a state has a positive density and pressure.
INLINE bool is_gas(conserved u) {
  return (int)(u.density > REAL_TINY) &
         (int)(2 * u.density * u.energy >
               u.momentum_x * u.momentum_x + u.momentum_y * u.momentum_y);
}

// A cell's conserved variables, or their increments.
typedef struct {
  real value[CONSERVED_VALUES];
} cell_values;

#define EACH_CONSERVED(m)                                                                          \
  UNROLL for (int v = 0; v < CONSERVED_VALUES; v++) if (v < STATE_SIZE + scalar_count(m))

INLINE cell_values values_of_cell(const context *ctx, const planes *p, ptrdiff_t at) {
  cell_values u = {{0}};
  EACH_CONSERVED(mixture_at(ctx)) { u.value[v] = *value_at(p, conserved_field(v), at); }
  return u;
}

INLINE conserved flow_of(const cell_values *u) {
  const conserved flow = {u->value[DENSITY], u->value[MOMENTUM_X], u->value[MOMENTUM_Y],
                          u->value[TOTAL_ENERGY]};
  return flow;
}

INLINE mixed_conserved mixed_values(const context *ctx, const cell_values *u) {
  mixed_conserved whole = {flow_of(u)};
  EACH_SCALAR_OF(mixture_at(ctx)) { whole.scalars[k] = u->value[STATE_SIZE + k]; }
  return whole;
}

// For one cell or piece. Returns the stiffness's grade.
INLINE int32_t run_on_cell(const context *ctx, routine_kind kind, ptrdiff_t at, double dt,
                           const cell_values *u, const cell_values *available,
                           cell_values *outputs) {
  real stiffness = 0;
  routine_cells one = {{0}, {0}, at, dt, true};
  UNROLL for (int v = 0; v < CONSERVED_VALUES; v++) {
    outputs->value[v] = 0;
    one.inputs[v] = &u->value[v];
    one.inputs[AVAILABLE + v] = &available->value[v];
    one.outputs[v] = &outputs->value[v];
  }
  one.outputs[STIFFNESS] = &stiffness;
  run_routine(ctx, kind, &one, 0, 1);
  return grade_of(stiffness);
}

// Adds the sources to a piece's results `u`, and returns their grade. `share` is its stage's.
// march/sources.h does so for rows.
INLINE int32_t add_sources_to_cell(const context *ctx, ptrdiff_t at, const cell_values *start,
                                   double dt, real share, cell_values *u) {
  const gas_mixture *m = mixture_at(ctx);
  const cell_values advanced = *u;
  const bool is_muscl = ctx->model.scheme == SCHEME_MUSCL;
  cell_values increments, middle = *start, available = *start;
  if (!is_muscl)
    EACH_CONSERVED(m) { available.value[v] = advanced.value[v] / share; }
  int32_t grade = run_on_cell(ctx, SOURCE_ROUTINE, at, dt, start, &available, &increments);
  if (is_muscl && TERMS(ctx).sources_read) {
    EACH_CONSERVED(m) {
      middle.value[v] = midway(start->value[v], advanced.value[v], increments.value[v]);
    }
    if (!is_gas(flow_of(&middle)))
      middle = *start;
    const int32_t later = run_on_cell(ctx, SOURCE_ROUTINE, at, dt, &middle, &advanced, &increments);
    grade = later > grade ? later : grade;
  }
  EACH_CONSERVED(m) { u->value[v] = fused(share, increments.value[v], advanced.value[v]); }
  return grade;
}

// Which formula is at fault: each source's stiffness for a step of length 1, and then for each gas
// whether its viscosity is negative or not finite.
typedef struct {
  double stiffness[CONSERVED_VALUES], has_bad_viscosity[MAX_GASES];
} term_faults;

typedef struct {
  term_faults *found;
} inspect_terms_arguments;

INLINE void inspect_gas(const context *ctx, const inspect_terms_arguments *a, ptrdiff_t at) {
  const gas_mixture *m = mixture_at(ctx);
  const cell_values u = values_of_cell(ctx, &ctx->patch.planes, at);
  if (!is_gas(flow_of(&u)))
    return;
  if (ctx->model.sourced) {
    cell_values each;
    run_on_cell(ctx, INSPECTION_ROUTINE, at, 1, &u, &u, &each);
    EACH_CONSERVED(m) { raise_to(&a->found->stiffness[v], stiffness_of(grade_of(each.value[v]))); }
  }
  if (ctx->model.has_viscosity_formula) {
    const mixed_conserved whole = mixed_values(ctx, &u);
    const viscous_state s = viscous_state_of(ctx, &whole, at);
    UNROLL for (int k = 0; k < MAX_GASES; k++) {
      raise_to(&a->found->has_bad_viscosity[k], !is_viscosity(s.viscosities[k]));
    }
  }
}

INLINE void inspect_terms(const context *ctx, const inspect_terms_arguments *a, int i, int j) {
  for (int rank = 0; rank < count_in_cell(ctx, cell_offset(ctx, i, j)); rank++)
    inspect_gas(ctx, a, offset_of_piece(ctx, i, j, rank));
}

#endif
