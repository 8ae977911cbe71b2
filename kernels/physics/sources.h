// Sources S of the conserved variables, for FORMULA_LANES cells of a row: columns i, i + stride,
// ...
//
// Each stage of a step first stores S, which the march adds. MUSCL-Hancock then corrects its result
// U* by Heun's method, which is of second order:
//
//     U' = U* + dt (S(U*, t + dt) - S(U, t)) / 2.
//
// The step is kept to a fifth of the time in which S would change the state by its own size, or in
// which a change of the state would change S by as much.
#ifndef FLOWINIT_SOURCES_H
#define FLOWINIT_SOURCES_H

#include "formula.h"
#include "muscl_hancock.h"
#include "repair.h"
#include "runge_kutta.h"

#define SOURCE_STIFFNESS 4 // with the default cfl, that is the fifth

typedef struct {
  double states[FORMULA_LANES][POINT_VALUES];
  gas gases[FORMULA_LANES];
  bool is_gas[FORMULA_LANES]; // and physical
  points at;
} source_cells;

INLINE void load_source_cells(const subdomain *sub, gas first, const planes *p, double time, int i,
                              int stride, int j, source_cells *c) {
  const gas_mixture *m = &sub->mixture;
  const points at = {
      {0},  cell_y(&sub->grid, sub->first_row + j, 0), time, i, stride, sub->first_row + j,
      NULL, (const double(*)[POINT_VALUES])c->states,  m};
  c->at = at;
  EACH_LANE {
    const int column = least_int(i + lane * stride, sub->grid.nx - 1);
    const ptrdiff_t offset = cell_offset(sub, column, j);
    const mixed_conserved u = load_mixed(m, p, offset);
    const mixed_primitive w = to_mixed_primitive(m, first, &u);
    double *state = c->states[lane];
    state[0] = w.flow.density;
    state[1] = w.flow.velocity_x;
    state[2] = w.flow.velocity_y;
    state[3] = w.flow.pressure;
    state[FIRST_FRACTION] = 1;
    for (int k = 0; k < carried_count(m); k++)
      state[value_of_carried(m, k)] = carried_per_mass(m, p, k, offset);
    c->gases[lane] = gas_carrying(m, first, w.carried);
    c->at.x[lane] = cell_x(&sub->grid, column, 0);
    c->is_gas[lane] = column == i + lane * stride && !is_solid(sub, offset) &&
                      signal_speed(c->gases[lane], u.flow) < (real)INFINITY;
  }
}

SHARED_ROUTINE void evaluate_sources(const scheme *s, const source_cells *c,
                                     double values[STATE_SIZE][FORMULA_LANES]) {
  for (int v = 0; v < STATE_SIZE; v++)
    evaluate(&s->formulas, s->sources[v], &c->at, values[v]);
}

// Adds the rates at which these sources change the density, the velocities and the pressure, as
// shares of the density, the sound speed and the pressure.
INLINE void add_rates(gas g, const double *state, conserved sources, real rates[STATE_SIZE]) {
  const primitive w = rounded_state(state);
  const real specific_volume = reciprocal(w.density),
             slowness =
                 reciprocal(square_root(sound_speed_squared(g, w.pressure, specific_volume)));
  const primitive half = kick_of_gain(g, w, specific_volume, sources);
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
SHARED_ROUTINE real stiffest_rate(const scheme *s, source_cells *c,
                                  double values[STATE_SIZE][FORMULA_LANES]) {
  const double nudge = 1.0 / 1024;
  real rates[FORMULA_LANES][STATE_SIZE] = {{0}}, fastest = 0;
  double kept[FORMULA_LANES], nudged[STATE_SIZE][FORMULA_LANES];
  for (int w = 0; w < STATE_SIZE && s->sources_read_state; w++) {
    EACH_LANE {
      double *state = c->states[lane];
      kept[lane] = state[w];
      state[w] += nudge * (w == 1 || w == 2 ? sqrt(state[3] / state[0]) : state[w]);
    }
    evaluate_sources(s, c, nudged);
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
INLINE int image_of(const subdomain *sub, side which, int n, int length) {
  const bool is_high = which % 2;
  if (n != (is_high ? length - 1 : 0) || sub->sides[which] == SIDE_RANK ||
      (which >= BOTTOM && sub->grid.ny == 1))
    return n;
  return is_high != (sub->sides[which] == SIDE_PERIODIC) ? length : -1;
}

// Also in the ghost cells that the predictor works on. A wall reverses the push toward it.
INLINE void store_sources(const subdomain *sub, const scheme *s, int i, int j, conserved sources) {
  planes p = {{s->source_planes[0], s->source_planes[1], s->source_planes[2], s->source_planes[3]}};
  const bool is_inner = i > 0 && j > 0 && i < sub->grid.nx - 1 && j < sub->rows - 1;
  for (int n = 0; n < (is_inner ? 1 : NEIGHBOURS); n++) {
    const side x = n % 3 == 1 ? LEFT : RIGHT, y = n / 3 == 1 ? BOTTOM : TOP;
    const int column = n % 3 ? image_of(sub, x, i, sub->grid.nx) : i,
              row = n / 3 ? image_of(sub, y, j, sub->rows) : j;
    conserved image = sources;
    image.momentum_x *= column != i && s->walls[x] && s->walls[x][j] ? -1 : 1;
    image.momentum_y *= row != j && s->walls[y] && s->walls[y][i] ? -1 : 1;
    store_conserved(&p, 0, cell_offset(sub, column, row), image);
  }
}

// Returns the speed that the step must allow for, in its first stage.
INLINE real find_sources(const subdomain *sub, gas g, const planes *p, const scheme *s,
                         step_clock now, int i, int stride, int j) {
  source_cells c;
  double values[STATE_SIZE][FORMULA_LANES];
  load_source_cells(sub, g, p,
                    now.time +
                        (s->stage > 0 ? time_of_stage(s->stage) * plan_step(now, sub, s).dt : 0),
                    i, stride, j, &c);
  evaluate_sources(s, &c, values);
  const conserved none = {0, 0, 0, 0};
  EACH_LANE {
    if (i + lane * stride < sub->grid.nx)
      store_sources(sub, s, i + lane * stride, j,
                    c.is_gas[lane] ? sources_in_lane(values, lane) : none);
  }
  if (s->stage > 0)
    return 0;
  const real per_rate = (real)(SOURCE_STIFFNESS * sub->spacing);
  real fastest = per_rate * stiffest_rate(s, &c, values);
  const look_ahead ahead = plan_look_ahead(now, sub, s, 1);
  for (int n = 0; n < ahead.samples && s->sources_are_timed; n++) {
    c.at.t = time_of_sample(ahead, n);
    evaluate_sources(s, &c, values);
    fastest =
        greater(fastest, (real)speed_for_sample(ahead, n, per_rate * stiffest_rate(s, &c, values)));
  }
  return fastest;
}

// `p` holds the planes from before the step.
INLINE void correct_sources(const subdomain *sub, const planes *p, const planes *results,
                            const scheme *s, real dt, ptrdiff_t at, conserved later) {
  const gas_mixture *m = &sub->mixture;
  const planes stored = {
      {s->source_planes[0], s->source_planes[1], s->source_planes[2], s->source_planes[3]}};
  const conserved earlier = load_conserved(&stored, at);
  for (int k = 0; k < carried_count(m); k++)
    if (is_per_mass(m, k))
      *value_at(results, carried_field(k), at) +=
          (real)0.5 * dt *
          (later.density * carried_per_mass(m, results, k, at) -
           earlier.density * carried_per_mass(m, p, k, at));
  store_conserved(results, 0, at,
                  plus_share(load_conserved(results, at), (real)0.5 * dt, outflow(later, earlier)));
}

// What is left of a step after its march, where runge_kutta.h says so. Returns the signal speed.
INLINE real complete_step(const subdomain *sub, gas g, const planes *p, const planes *results,
                          const scheme *s, step_plan plan, int i, int stride, int j) {
  if (s->source_planes[0] && s->kind == SCHEME_MUSCL) {
    source_cells c;
    double values[STATE_SIZE][FORMULA_LANES];
    load_source_cells(sub, g, results, plan.end, i, stride, j, &c);
    evaluate_sources(s, &c, values);
    EACH_LANE {
      if (c.is_gas[lane])
        correct_sources(sub, p, results, s, (real)plan.dt, cell_offset(sub, i + lane * stride, j),
                        sources_in_lane(values, lane));
    }
  }
  real fastest = 0;
  for (int lane = 0; lane < FORMULA_LANES && i + lane * stride < sub->grid.nx && !s->marks; lane++)
    fastest = greater(fastest,
                      limiting_speed_at(sub, g, results, cell_offset(sub, i + lane * stride, j)));
  return fastest;
}

#endif
