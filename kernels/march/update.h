// The update of the row below the one being worked on, once the fluxes round it are known.
//
// Gravity works on the mean of a cell's old and new density, and on the mass that crosses its
// faces. So a uniform field conserves the total and the potential energy together.
#ifndef FLOWINIT_MARCH_UPDATE_H
#define FLOWINIT_MARCH_UPDATE_H

#include "march/fluxes.h"
#include "march/muscl.h"

// A row's faces and fluxes, as it leaves them for the next row.
typedef struct {
  mixed_lanes north;
  lanes sound_speed, hoop_pressure;
  flag_lanes flags;
  bool has_slow_cells;
  flux_lanes east, south;
  mixed_lanes sourced; // dt S(U), for MUSCL-Hancock
  lanes step_factors;
} faced_row;

// A row whose four fluxes are known.
typedef struct {
  const faced_row *row;    // has the east and south fluxes
  const flux_lanes *north; // the south fluxes of the row above
  state_view cells;        // U, which is cheaper from the cache than kept in registers
  state_view west;         // the east fluxes of the cells to the west
  real curvature, weight;  // of the row
} cells_to_update;

// The fluxes through a cell's north and south faces, times their shares of area, and added.
INLINE real vertical_sum(march_features f, real curvature, real north, real south) {
  return f.is_axisymmetric ? fused(curvature, north - south, north + south) : north + south;
}

INLINE void add_curvature_increments(const march *m, const cells_to_update *c,
                                     state_lanes *increments) {
  const faced_row *row = c->row;
  const real dt_over_dy = m->dt_over_dy, curvature = c->curvature * c->weight;
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    EACH_CELL(m->cells, 0, 0) {
      const real hoop = v != MOMENTUM_Y || row->flags[n] & IS_LISTED
                            ? 0
                            : 2 * (dt_over_dy * row->hoop_pressure[n]);
      increments->value[v][n] +=
          curvature * (hoop - (c->north->flow.value[v][n] + row->south.flow.value[v][n]));
    }
  }
}

INLINE void add_gravity_increments(const march *m, march_features f, const cells_to_update *c,
                                   state_lanes *increments) {
  lanes gravity[2];
  find_half_cell_gravity(m, f, 0, -1, 0, gravity[0]);
  find_half_cell_gravity(m, f, 1, -1, 0, gravity[1]);
  const real lateness = f.scheme == SCHEME_MUSCL ? 1 : 0, weight = c->weight;
  const lane_view density = c->cells.of[DENSITY];
  lanes added;
  if (f.scheme == SCHEME_MUSCL && is_sourced(f.sourced, DENSITY))
    EACH_CELL(m->cells, 0, 0) { added[n] = c->row->sourced.flow.value[DENSITY][n]; }
  else
    EACH_CELL(m->cells, 0, 0) { added[n] = NOTHING; }
  EACH_CELL(m->cells, 0, 0) {
    const real west = c->west.of[DENSITY].value[n], east = c->row->east.flow.value[DENSITY][n],
               south = c->row->south.flow.value[DENSITY][n],
               north = c->north->flow.value[DENSITY][n];
    const real change = (increments->value[DENSITY][n] + added[n]) -
                        (m->columns.weight[n] * (east - west) + weight * (north - south));
    const real twice_density = may_have(f.has_bodies) && c->row->flags[n] & IS_LISTED
                                   ? 0
                                   : fused(2, density.value[n], lateness * change);
    increments->value[MOMENTUM_X][n] += m->dt_over_dx * gravity[0][n] * twice_density;
    increments->value[MOMENTUM_Y][n] += m->dt_over_dy * gravity[1][n] * twice_density;
    increments->value[TOTAL_ENERGY][n] +=
        gravity[0][n] * (east + west) + gravity[1][n] * vertical_sum(f, c->curvature, north, south);
  }
}

VECTOR_ROUTINE void find_increments(march_view m, march_features f,
                                    const cells_to_update *__restrict c, diffusion d,
                                    mixed_lanes *increments) {
  clear_increments(m->cells, 0, &increments->flow);
  if (f.is_axisymmetric)
    add_curvature_increments(m, c, &increments->flow);
  if (f.gravity)
    WITH_FIXED(f.is_axisymmetric, add_gravity_increments(m, f, c, &increments->flow));
  if (f.viscosity)
    add_viscous_increments(m, f, d, &increments->flow);
  if (f.viscosity && f.gases)
    EACH_CELL(m->cells, 0, 0) {
      increments->scalars[0][n] = AGED(d.memory->rows, 3, 1)->relaxation[n];
    }
  if (f.tracers_diffuse)
    find_tracer_increments(m, f, d, increments);
}

INLINE bool is_later_stage(const march *m, march_features f) {
  return f.scheme == SCHEME_WENO5 && m->ctx->substep.stage > 0;
}

// As scheme/runge_kutta.h has it.
INLINE void blend(const march *m, int which, lanes values) {
  const lane_view start = fetch(value_at(&m->ctx->patch.start, which, m->at - m->stride));
  const real share = (real)share_of_stage(m->ctx->substep.stage);
  EACH_CELL(m->cells, 0, 0) {
    values[n] = fused(share, values[n] - start.value[n], start.value[n]);
  }
}

INLINE void find_net_outflow(const march *m, march_features f, const cells_to_update *c,
                             const lanes east, const lanes south, const lanes north, lanes net) {
  const lane_view west = view_of(east, -1);
  const real curvature = c->curvature, weight = c->weight;
  EACH_CELL(m->cells, 0, 0) {
    net[n] = m->columns.weight[n] * (east[n] - west.value[n]) +
             weight * vertical_outflow(f, curvature, north[n], south[n]);
  }
}

// G = 1 / (gamma - 1) is not conserved: G_t + div(G u) = G div u, with the faces' own volumes for
// div u (Johnsen and Colonius 2006).
VECTOR_ROUTINE void advance_scalars(march_view m, march_features f,
                                    const cells_to_update *__restrict c,
                                    const mixed_lanes *increments, mixed_lanes *results) {
  lanes expansion;
  if (f.gases)
    find_net_outflow(m, f, c, c->row->east.volume, c->row->south.volume, c->north->volume,
                     expansion);
  EACH_SCALAR(f, 0, f.scalars) {
    const lane_view cells =
        fetch(value_at(&m->ctx->patch.planes, scalar_field(k), m->at - m->stride));
    const bool is_energy = k == 0 && f.gases;
    real *values = results->scalars[k];
    find_net_outflow(m, f, c, c->row->east.scalars[k], c->row->south.scalars[k],
                     c->north->scalars[k], values);
    if (is_energy)
      EACH_CELL(m->cells, 0, 0) {
        values[n] = cells.value[n] - fused(-cells.value[n], expansion[n], values[n]);
      }
    else
      EACH_CELL(m->cells, 0, 0) { values[n] = cells.value[n] - values[n]; }
    if (increments && (is_energy ? f.viscosity != ABSENT : f.tracers_diffuse && k >= f.gases))
      EACH_CELL(m->cells, 0, 0) { values[n] += increments->scalars[k][n]; }
  }
}

VECTOR_ROUTINE void store_scalars(march_view m, march_features f, mixed_lanes *results) {
  EACH_SCALAR(f, 0, f.scalars) {
    if (is_later_stage(m, f))
      blend(m, scalar_field(k), results->scalars[k]);
    lane_target result =
        target_at(value_at(&m->ctx->patch.results, scalar_field(k), m->at - m->stride));
    EACH_CELL(m->cells, 0, 0) { result.value[n] = results->scalars[k][n]; }
    flush(m->cells, &result);
  }
}

INLINE conserved advanced_from(conserved start, const march *m, const cells_to_update *c, int n) {
  return advanced(
      start,
      outflow(m->columns.weight[n], conserved_at(&c->row->east.flow, n), conserved_in(&c->west, n)),
      outflow(c->weight, conserved_at(&c->north->flow, n), conserved_at(&c->row->south.flow, n)));
}

INLINE conserved advanced_cell(const march *m, const cells_to_update *c, int n) {
  return advanced_from(conserved_in(&c->cells, n), m, c, n);
}

// Listed cells keep the common step, which their pools need. The change is scaled before it is
// added, since a margin's factor of thousands would otherwise scale the sum's rounding too.
INLINE void take_local_steps(const march *m, march_features f, const cells_to_update *c,
                             const state_lanes *increments, state_lanes *results) {
  const conserved none = {0, 0, 0, 0};
  EACH_CELL(m->cells, 0, 0) { put_conserved(results, n, advanced_from(none, m, c, n)); }
  UNROLL for (int v = 0; v < STATE_SIZE && increments; v++) {
    EACH_CELL(m->cells, 0, 0) { results->value[v][n] += increments->value[v][n]; }
  }
  lanes factors;
  EACH_CELL(m->cells, 0, 0) {
    factors[n] =
        blended(may_have(f.has_bodies) && c->row->flags[n] & IS_LISTED, 1, c->row->step_factors[n]);
  }
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    EACH_CELL(m->cells, 0, 0) {
      results->value[v][n] = fused(factors[n], results->value[v][n], c->cells.of[v].value[n]);
    }
  }
}

// How much of the update comes before the loop that stores a row. That loop waits for its
// divisions, so a CPU adds the increments there at no cost.
typedef enum { GIVEN_NOTHING, GIVEN_INCREMENTS, GIVEN_RESULTS, GIVEN_DIFFUSION_TOO } given_part;

INLINE conserved updated_cell(given_part part, const march *m, const cells_to_update *c,
                              const state_lanes *given, int n) {
  if (part >= GIVEN_RESULTS)
    return conserved_at(given, n);
  const conserved u = advanced_cell(m, c, n);
  return part == GIVEN_NOTHING ? u : plus_share(u, 1, conserved_at(given, n));
}

// The cut cells measure their own speed.
INLINE void store_row(bool is_mixed, given_part part, const march *m, march_features f,
                      const cells_to_update *c, const state_lanes *given,
                      const lanes energy_per_pressure, const lanes diffusive_speeds,
                      lanes fastest) {
  const bool is_plain = part == GIVEN_NOTHING;
  lane_target targets[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    targets[v] = target_at(value_at(&m->ctx->patch.results, v, m->at - m->stride));
  }

  // Skipping the signal speed in the early stages repays the branch only where a GPU lacks the
  // arithmetic.
  const bool needs_speed = !IS_GPU || sizeof(real) < sizeof(double) || f.scheme == SCHEME_MUSCL ||
                           measures_speed(m->ctx);
  const transport_laws *laws = &m->ctx->parameters.transport;
  const real slowing = (real)laws->speed_times_density, least = (real)laws->tracer_speed;
  EACH_CELL(m->cells, 0, 0) {
    const conserved u = updated_cell(part, m, c, given, n);
    targets[DENSITY].value[n] = u.density;
    targets[MOMENTUM_X].value[n] = u.momentum_x;
    targets[MOMENTUM_Y].value[n] = u.momentum_y;
    targets[TOTAL_ENERGY].value[n] = u.energy;
    real speed =
        needs_speed ? signal_speed(gas_in_lane(m, is_mixed, energy_per_pressure, n), u) : 0;
    if (part == GIVEN_DIFFUSION_TOO)
      speed += speed < (real)INFINITY ? diffusive_speeds[n] : 0;
    else if (!is_plain && may_have(has_diffusion(f)))
      speed += speed < (real)INFINITY ? uniform_diffusive_speed(slowing, least, u.density) : 0;
    const bool counts = is_own(m->cells, n) &&
                        (is_plain || (IS_GPU && !f.has_bodies) || !(c->row->flags[n] & IS_LISTED));
    fastest[n] = greater(fastest[n], counts ? speed : 0);
  }
  UNROLL for (int v = 0; v < STATE_SIZE; v++) { flush(m->cells, &targets[v]); }
}

// What the rows that a strip has updated ask of the next step.
typedef struct {
  lanes speed;
  flag_lanes stiffness; // its grade
} row_limits;

VECTOR_ROUTINE void update_row(march_view m, march_features f, const cells_to_update *__restrict c,
                               diffusion d, row_limits *limits) {
  const bool has_increments = f.is_axisymmetric || f.gravity || has_diffusion(f);
  mixed_lanes increments, results;
  const real *energy_per_pressure = results.scalars[0];
  if (has_increments)
    find_increments(m, f, c, d, &increments);
  if (f.scalars)
    advance_scalars(m, f, c, has_increments ? &increments : NULL, &results);
  if (f.scalars && !f.sourced)
    store_scalars(m, f, &results);
  if (!has_increments && !f.sourced && !f.has_bodies && !f.has_local_steps &&
      f.scheme == SCHEME_MUSCL) {
    WITH_CONSTANT(store_row, f.gases, GIVEN_NOTHING, m, f, c, NULL, energy_per_pressure, NULL,
                  limits->speed);
    return;
  }
  if (!IS_GPU && has_increments && !f.sourced && f.viscosity != VARYING && !is_later_stage(m, f) &&
      !f.has_local_steps) {
    WITH_CONSTANT(store_row, f.gases, GIVEN_INCREMENTS, m, f, c, &increments.flow,
                  energy_per_pressure, NULL, limits->speed);
    return;
  }
  if (f.has_local_steps) {
    take_local_steps(m, f, c, has_increments ? &increments.flow : NULL, &results.flow);
  } else {
    EACH_CELL(m->cells, 0, 0) { put_conserved(&results.flow, n, advanced_cell(m, c, n)); }
    UNROLL for (int v = 0; v < STATE_SIZE && has_increments; v++) {
      EACH_CELL(m->cells, 0, 0) { results.flow.value[v][n] += increments.flow.value[v][n]; }
    }
  }
  if (f.sourced)
    add_sources(m, f, c->row->flags, &c->row->sourced, &results, limits->stiffness);
  if (f.scalars && f.sourced)
    store_scalars(m, f, &results);
  UNROLL for (int v = 0; v < STATE_SIZE && is_later_stage(m, f); v++) {
    blend(m, v, results.flow.value[v]);
  }
  if (f.viscosity != VARYING) {
    WITH_CONSTANT(store_row, f.gases, GIVEN_RESULTS, m, f, c, &results.flow, energy_per_pressure,
                  NULL, limits->speed);
    return;
  }
  lanes speeds;
  find_diffusive_speeds(m, f, &results, speeds);
  WITH_CONSTANT(store_row, f.gases, GIVEN_DIFFUSION_TOO, m, f, c, &results.flow,
                energy_per_pressure, speeds, limits->speed);
}

#endif
