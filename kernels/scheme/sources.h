// Sources S of the conserved variables.
//
// Each stage of a step first stores S, which the march adds. MUSCL-Hancock then corrects its result
// U* by Heun's method, which is of second order:
//
//     U' = U* + dt (S(U*, t + dt) - S(U, t)) / 2.
//
// The step is kept to a fifth of the time in which S would change the state by its own size, or in
// which a change of the state would change S by as much.
#ifndef FLOWINIT_SCHEME_SOURCES_H
#define FLOWINIT_SCHEME_SOURCES_H

#include "formula/interpreter.h"
#include "scheme/flux_correction.h"
#include "scheme/muscl_hancock.h"
#include "scheme/runge_kutta.h"

#define SOURCE_STIFFNESS 4 // with the default cfl, that is the fifth

typedef struct {
  double states[FORMULA_LANES][POINT_VALUES];
  gas gases[FORMULA_LANES];
  bool is_gas[FORMULA_LANES]; // and physical
  points at;
} source_cells;

INLINE void load_source_cells(const context *ctx, const planes *p, double time, int i, int j,
                              source_cells *c) {
  const gas_mixture *m = mixture_at(ctx);
  const gas first = first_gas(ctx);
  const points at = {{0},
                     cell_y(&ctx->patch.grid, ctx->patch.first_row + j, 0),
                     time,
                     i,
                     LANE_STRIDE,
                     ctx->patch.first_row + j,
                     NULL,
                     (const double(*)[POINT_VALUES])c->states,
                     m};
  c->at = at;
  EACH_LANE {
    const int column = least_int(i + lane * LANE_STRIDE, ctx->patch.grid.nx - 1);
    const ptrdiff_t offset = cell_offset(ctx, column, j);
    const mixed_conserved u = load_mixed(m, p, offset);
    const mixed_primitive w = to_mixed_primitive(m, first, &u);
    double *state = c->states[lane];
    state[0] = w.flow.density;
    state[1] = w.flow.velocity_x;
    state[2] = w.flow.velocity_y;
    state[3] = w.flow.pressure;
    state[FIRST_FRACTION] = 1;
    for (int k = 0; k < scalar_count(m); k++)
      state[value_of_scalar(m, k)] = scalar_per_mass(m, p, k, offset);
    c->gases[lane] = gas_carrying(m, first, w.scalars);
    c->at.x[lane] = cell_x(&ctx->patch.grid, column, 0);
    c->is_gas[lane] = column == i + lane * LANE_STRIDE && !is_solid(ctx, offset) &&
                      signal_speed(c->gases[lane], u.flow) < (real)INFINITY;
  }
}

SHARED_ROUTINE void evaluate_sources(const context *ctx, const source_cells *c,
                                     double values[STATE_SIZE][FORMULA_LANES]) {
  for (int v = 0; v < STATE_SIZE; v++)
    evaluate(&ctx->parameters.formulas, ctx->parameters.sources[v], &c->at, values[v]);
}

// Adds the rates at which these sources change the density, the velocities and the pressure, as
// shares of the density, the sound speed and the pressure.
INLINE void add_rates(gas g, const double *state, conserved sources, real rates[STATE_SIZE]) {
  const primitive w = rounded_state(state);
  const real specific_volume = reciprocal(w.density),
             slowness =
                 reciprocal(square_root(sound_speed_squared(g, w.pressure, specific_volume)));
  const primitive half = predictor_source_of(g, w, specific_volume, sources);
  rates[0] += 2 * magnitude(half.density) * specific_volume;
  rates[1] += 2 * magnitude(half.velocity_x) * slowness;
  rates[2] += 2 * magnitude(half.velocity_y) * slowness;
  rates[3] += 2 * magnitude(half.pressure) / w.pressure;
}

INLINE conserved sources_in_lane(double values[STATE_SIZE][FORMULA_LANES], int lane) {
  const conserved sources = {(real)values[0][lane], (real)values[1][lane], (real)values[2][lane],
                             (real)values[3][lane]};
  return sources;
}

// The greatest rate in any lane, with the Jacobian's row sums from finite differences.
SHARED_ROUTINE real stiffest_rate(const context *ctx, source_cells *c,
                                  double values[STATE_SIZE][FORMULA_LANES]) {
  const double nudge = 1.0 / 1024;
  real rates[FORMULA_LANES][STATE_SIZE] = {{0}}, fastest = 0;
  double kept[FORMULA_LANES], nudged[STATE_SIZE][FORMULA_LANES];
  for (int w = 0; w < STATE_SIZE && ctx->parameters.sources_read_state; w++) {
    EACH_LANE {
      double *state = c->states[lane];
      kept[lane] = state[w];
      state[w] += nudge * (w == 1 || w == 2 ? sqrt(state[3] / state[0]) : state[w]);
    }
    evaluate_sources(ctx, c, nudged);
    EACH_LANE {
      c->states[lane][w] = kept[lane];
      for (int v = 0; v < STATE_SIZE; v++)
        nudged[v][lane] =
            isfinite(nudged[v][lane]) ? (nudged[v][lane] - values[v][lane]) / nudge : 0;
      add_rates(c->gases[lane], c->states[lane], sources_in_lane(nudged, lane), rates[lane]);
    }
  }
  EACH_LANE {
    add_rates(c->gases[lane], c->states[lane], sources_in_lane(values, lane), rates[lane]);
    for (int v = 0; v < STATE_SIZE && c->is_gas[lane]; v++)
      fastest = rates[lane][v] < 1 / REAL_TINY ? greater(fastest, rates[lane][v]) : (real)INFINITY;
  }
  return fastest;
}

// The place of the ghost cell that copies cell n of `length`, at its low or its high end; or n.
INLINE int image_of(const context *ctx, side which, int n, int length) {
  const bool is_high = which % 2;
  if (n != (is_high ? length - 1 : 0) || ctx->patch.sides[which] == SIDE_RANK ||
      (which >= BOTTOM && ctx->patch.grid.ny == 1))
    return n;
  return is_high != (ctx->patch.sides[which] == SIDE_PERIODIC) ? length : -1;
}

// Also in the ghost cells that the predictor works on. A wall reverses the push toward it.
INLINE void store_sources(const context *ctx, int i, int j, conserved sources) {
  planes p = {{ctx->patch.source_planes[0], ctx->patch.source_planes[1],
               ctx->patch.source_planes[2], ctx->patch.source_planes[3]}};
  const bool is_inner = i > 0 && j > 0 && i < ctx->patch.grid.nx - 1 && j < ctx->patch.rows - 1;
  for (int n = 0; n < (is_inner ? 1 : NEIGHBOURS); n++) {
    const side x = n % 3 == 1 ? LEFT : RIGHT, y = n / 3 == 1 ? BOTTOM : TOP;
    const int column = n % 3 ? image_of(ctx, x, i, ctx->patch.grid.nx) : i,
              row = n / 3 ? image_of(ctx, y, j, ctx->patch.rows) : j;
    conserved image = sources;
    image.momentum_x *= column != i && ctx->patch.is_sealed[x] && ctx->patch.walls[x][j] ? -1 : 1;
    image.momentum_y *= row != j && ctx->patch.is_sealed[y] && ctx->patch.walls[y][i] ? -1 : 1;
    store_conserved(&p, cell_offset(ctx, column, row), image);
  }
}

typedef no_arguments find_sources_arguments, complete_step_arguments;

// In a step's first stage, this also bounds its length.
INLINE void find_sources(const context *ctx, const no_arguments *a, int i, int j) {
  (void)a;
  const step_clock now = *ctx->patch.clock;
  source_cells c;
  double values[STATE_SIZE][FORMULA_LANES];
  load_source_cells(ctx, &ctx->patch.planes,
                    now.time + (ctx->substep.stage > 0
                                    ? time_of_stage(ctx->substep.stage) * plan_step(now, ctx).dt
                                    : 0),
                    i, j, &c);
  evaluate_sources(ctx, &c, values);
  const conserved none = {0, 0, 0, 0};
  EACH_LANE {
    if (i + lane * LANE_STRIDE < ctx->patch.grid.nx)
      store_sources(ctx, i + lane * LANE_STRIDE, j,
                    c.is_gas[lane] ? sources_in_lane(values, lane) : none);
  }
  if (ctx->substep.stage > 0)
    return;
  const real per_rate = (real)(SOURCE_STIFFNESS * ctx->patch.spacing);
  real fastest = per_rate * stiffest_rate(ctx, &c, values);
  const look_ahead ahead = plan_look_ahead(now, ctx, 1);
  for (int n = 0; n < ahead.samples && ctx->parameters.sources_are_timed; n++) {
    c.at.t = time_of_sample(ahead, n);
    evaluate_sources(ctx, &c, values);
    fastest = greater(fastest,
                      (real)speed_for_sample(ahead, n, per_rate * stiffest_rate(ctx, &c, values)));
  }
  raise_to(&ctx->patch.clock->source_speed, fastest);
}

INLINE void correct_sources(const context *ctx, real dt, ptrdiff_t at, conserved later) {
  const planes *p = &ctx->patch.planes, *results = &ctx->patch.results;
  const gas_mixture *m = mixture_at(ctx);
  const planes stored = {{ctx->patch.source_planes[0], ctx->patch.source_planes[1],
                          ctx->patch.source_planes[2], ctx->patch.source_planes[3]}};
  const conserved earlier = load_conserved(&stored, at);
  for (int k = 0; k < scalar_count(m); k++)
    if (is_per_mass(m, k))
      *value_at(results, scalar_field(k), at) +=
          (real)0.5 * dt *
          (later.density * scalar_per_mass(m, results, k, at) -
           earlier.density * scalar_per_mass(m, p, k, at));
  store_conserved(results, at,
                  plus_share(load_conserved(results, at), (real)0.5 * dt, outflow(later, earlier)));
}

// What is left of a step after its march, where runge_kutta.h says so.
INLINE void complete_step(const context *ctx, const no_arguments *a, int i, int j) {
  (void)a;
  const planes *results = &ctx->patch.results;
  if (TERMS(ctx).has_sources && ctx->model.scheme == SCHEME_MUSCL) {
    const step_plan plan = plan_step(*ctx->patch.clock, ctx);
    source_cells c;
    double values[STATE_SIZE][FORMULA_LANES];
    load_source_cells(ctx, results, plan.end, i, j, &c);
    evaluate_sources(ctx, &c, values);
    EACH_LANE {
      if (c.is_gas[lane])
        correct_sources(ctx, (real)plan.dt, cell_offset(ctx, i + lane * LANE_STRIDE, j),
                        sources_in_lane(values, lane));
    }
  }
  if (ctx->substep.is_correction)
    return;
  real fastest = 0;
  for (int lane = 0; lane < FORMULA_LANES && i + lane * LANE_STRIDE < ctx->patch.grid.nx; lane++)
    fastest = greater(fastest,
                      limiting_speed_at(ctx, results, cell_offset(ctx, i + lane * LANE_STRIDE, j)));
  raise_to(&ctx->patch.clock[1].speed, fastest);
}

#endif
