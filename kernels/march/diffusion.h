// The fluxes of gas/transport.h, by central differences over three rows.
#ifndef FLOWINIT_MARCH_DIFFUSION_H
#define FLOWINIT_MARCH_DIFFUSION_H

#include "march/flags.h"

typedef struct {
  lanes velocity[2], temperature;
  lanes transverse[2];                         // from the cell west of each to the one east
  lanes viscosity, conductivity;               // only if they vary
  lanes relaxation;                            // of 1 / (gamma - 1), only with several gases
  lanes specific_volume, tracers[MAX_SCALARS]; // only if tracers diffuse
  flag_lanes flags;
} diffusing_row;

typedef struct {
  lanes normal, shear, energy;
} viscous_lanes;

// Two rings. The older fluxes are through the middle row's south faces.
typedef struct {
  diffusing_row rows[3];
  viscous_lanes across_y[2];
} diffusion_memory;

// The newest row lies `above` rows above the one being worked on. The middle row gets results for
// `reach` cells beyond the strip.
typedef struct {
  diffusion_memory *memory;
  int above, reach;
} diffusion;

// Of cells that lie `rows` above the row being worked on. Without a formula, the density and the
// temperature are not read.
INLINE void mix_transport(const march *m, march_features f, int rows, int reach,
                          const lanes density, const lanes temperature, const cell_row *cells,
                          lanes viscosity, lanes conductivity) {
  const transport_laws *laws = &m->ctx->parameters.transport;
  lanes own[MAX_GASES];
  if (f.has_viscosity_formula) {
    const routine_cells given = {{density, temperature},
                                 {own[0], own[1], own[2], own[3]},
                                 m->at + rows * m->stride - FIRST_LANE};
    const span all = lanes_of(m->cells, reach);
    run_routine(m->ctx, VISCOSITY_ROUTINE, &given, all.first, all.count);
  } else {
    EACH_SCALAR(f, 0, f.gases) {
      const real uniform = (real)laws->viscosities[k % MAX_GASES];
      EACH_CELL(m->cells, reach, reach) { own[k % MAX_GASES][n] = uniform; }
    }
  }
  EACH_CELL(m->cells, reach, reach) {
    const transport first = transport_with(laws, 0, own[0][n]);
    viscosity[n] = first.viscosity;
    conductivity[n] = first.conductivity;
  }
  EACH_SCALAR(f, 1, f.gases) {
    EACH_CELL(m->cells, reach, reach) {
      const transport so_far = {viscosity[n], conductivity[n]};
      const transport sum = mixed_in(so_far, transport_with(laws, 0, own[0][n]),
                                     transport_with(laws, k % MAX_GASES, own[k % MAX_GASES][n]),
                                     cells->values.scalars[k][n]);
      viscosity[n] = sum.viscosity;
      conductivity[n] = sum.conductivity;
    }
  }
}

// What a viscosity that varies adds to the signal speeds of the new row below.
VECTOR_ROUTINE void find_diffusive_speeds(march_view m, march_features f,
                                          const mixed_lanes *results, lanes speeds) {
  const transport_laws *laws = &m->ctx->parameters.transport;
  const real stiffness = (real)laws->stiffness, least = (real)laws->tracer_speed;
  fetched_row fetched = {view_of_states(&results->flow, 0)};
  cell_row row;
  lanes temperature, viscosity, conductivity, gamma_less_one;
  EACH_SCALAR(f, 0, f.gases) { fetched.scalars[k] = view_of(results->scalars[k], 0); }
  WITH_CONSTANT(read_flow, f.gases, m, 0, &fetched, &row);
  if (f.gases) {
    read_gases(m, f, 0, &fetched, &row);
    EACH_CELL(m->cells, 0, 0) { gamma_less_one[n] = reciprocal(results->scalars[0][n]); }
  } else {
    EACH_CELL(m->cells, 0, 0) { gamma_less_one[n] = m->gas.gamma_less_one; }
  }
  const real *molar_volume = molar_volumes_of(f, &row);
  EACH_CELL(m->cells, 0, 0) {
    temperature[n] = molar_volume[n] * row.values.flow.value[W_PRESSURE][n];
  }
  mix_transport(m, f, -1, 0, densities_of(f, &row), temperature, &row, viscosity, conductivity);
  EACH_CELL(m->cells, 0, 0) {
    const transport t = {viscosity[n], conductivity[n]};
    speeds[n] = varying_diffusive_speed(stiffness, least, t, gamma_less_one[n],
                                        row.specific_volume[n], molar_volume[n]);
  }
}

// Of the least cells.
INLINE real per_cell_size(const march *m, int axis) {
  return (real)((axis ? m->ctx->patch.weight_y : m->ctx->patch.weight_x) *
                m->ctx->patch.per_spacing);
}

INLINE void find_relaxation(const march *m, march_features f, const cell_row *cells,
                            diffusing_row *row) {
  const double *of_gas = m->ctx->parameters.transport.energy_per_pressure;
  const real first = (real)of_gas[0], per_dx = per_cell_size(m, 0),
             in_y = dt_over_height(m, 0) * (per_cell_size(m, 1) * scales_above(m, 0).weight);
  lanes mean;
  EACH_CELL(m->cells, 0, 0) { mean[n] = first; }
  EACH_SCALAR(f, 1, f.gases) {
    const real excess = (real)of_gas[k % MAX_GASES] - first;
    EACH_CELL(m->cells, 0, 0) { mean[n] = fused(cells->values.scalars[k][n], excess, mean[n]); }
  }
  EACH_CELL(m->cells, 0, 0) {
    const real reach = 2 * (dt_over_width(m, n) * (per_dx * m->columns.weight[n]) + in_y);
    row->relaxation[n] = thermal_relaxation(reach, row->conductivity[n], cells->molar_volume[n],
                                            cells->values.scalars[0][n], mean[n]);
  }
}

INLINE void find_transverse_in_x(strip cells, int reach, const diffusing_row *row,
                                 lanes transverse[2]) {
  UNROLL for (int axis = 0; axis < 2; axis++) {
    const lane_view west = view_of(row->velocity[axis], -1),
                    east = view_of(row->velocity[axis], +1);
    EACH_CELL(cells, reach, reach) { transverse[axis][n] = east.value[n] - west.value[n]; }
  }
}

// `values` are the cells' own, or the same at a later time. Without flags, no face is closed.
VECTOR_ROUTINE void add_diffusing_row(march_view m, march_features f, diffusion d,
                                      const cell_row *cells, const mixed_lanes *values,
                                      const cell_flags *flags) {
  diffusing_row *row = AGED(d.memory->rows, 3, 0);
  const int reach = d.reach + 1;
  if (flags)
    EACH_CELL(m->cells, reach, reach) { row->flags[n] = flags[n]; }
  else
    EACH_CELL(m->cells, reach, reach) { row->flags[n] = 0; }
  if (f.viscosity)
    EACH_CELL(m->cells, reach, reach) {
      const primitive w = primitive_at(&values->flow, n);
      row->velocity[0][n] = w.velocity_x;
      row->velocity[1][n] = w.velocity_y;
      row->temperature[n] = w.pressure * reciprocal(w.density);
    }
  if (f.viscosity)
    find_transverse_in_x(m->cells, d.reach, row, row->transverse);
  if (f.viscosity == VARYING) {
    const real *density = values->flow.value[W_DENSITY];
    lanes mass_density;
    if (f.gases && f.has_viscosity_formula) // the values hold moles
      EACH_CELL(m->cells, reach, reach) {
        mass_density[n] = density[n] * cells->molar_volume[n] * cells->mass_density[n];
      }
    mix_transport(m, f, d.above, reach, f.gases ? mass_density : density, row->temperature, cells,
                  row->viscosity, row->conductivity);
  }
  if (f.viscosity && f.gases && d.reach == 0)
    find_relaxation(m, f, cells, row);
  if (!f.tracers_diffuse)
    return;
  EACH_CELL(m->cells, reach, reach) { row->specific_volume[n] = cells->specific_volume[n]; }
  EACH_SCALAR(f, f.gases, f.scalars) {
    EACH_CELL(m->cells, reach, reach) { row->tracers[k][n] = values->scalars[k][n]; }
  }
}

// One side of a row of faces, with velocities normal to them and then along them. `transverse`
// holds the differences between each cell's two neighbours along the faces.
typedef struct {
  lane_view velocity[2], transverse[2], temperature, viscosity, conductivity;
  flag_view flags;
  real curvature; // times the row's weight
  row_scales scales;
} diffusing_side;

// The row lies `rows` above the one being worked on.
INLINE diffusing_side side_of_row(const march *m, march_features f, const diffusing_row *row,
                                  const lanes transverse[2], int axis, int shift, int rows) {
  diffusing_side one = {
      {view_of(row->velocity[axis], shift), view_of(row->velocity[1 - axis], shift)},
      {view_of(transverse[axis], shift), view_of(transverse[1 - axis], shift)},
      view_of(row->temperature, shift)};
  if (f.viscosity == VARYING) {
    one.viscosity = view_of(row->viscosity, shift);
    one.conductivity = view_of(row->conductivity, shift);
  }
  one.flags = view_of_flags(row->flags, shift);
  one.scales = scales_above(m, rows);
  one.curvature = curvature_above(m, f, rows) * one.scales.weight;
  return one;
}

INLINE void find_stresses(bool varies, const march *m, march_features f, int axis, int west,
                          int east, diffusing_side a, diffusing_side b, viscous_lanes *fluxes) {
  const real least_across = per_cell_size(m, axis),
             least_along = (real)0.25 * per_cell_size(m, 1 - axis), per_dy = per_cell_size(m, 1);
  const real scale = axis ? m->dt_over_dy : m->dt_over_dx;
  const transport uniform = uniform_transport(&m->ctx->parameters.transport, 0);
  EACH_CELL(m->cells, west, east) {
    const real across = least_across * (axis ? a.scales.face_weight : m->columns.face_weight[n]),
               along = least_along * (axis ? m->columns.weight[n] : a.scales.weight);
    const transport t = {
        scale * (varies ? harmonic_mean(a.viscosity.value[n], b.viscosity.value[n])
                        : uniform.viscosity),
        scale * (varies ? harmonic_mean(a.conductivity.value[n], b.conductivity.value[n])
                        : uniform.conductivity)};
    const real spreading = per_dy * (a.curvature * a.velocity[1 - axis].value[n] +
                                     b.curvature * b.velocity[1 - axis].value[n]);
    const face_motion motion = {(real)0.5 * (a.velocity[0].value[n] + b.velocity[0].value[n]),
                                (real)0.5 * (a.velocity[1].value[n] + b.velocity[1].value[n]),
                                across * (b.velocity[0].value[n] - a.velocity[0].value[n]),
                                across * (b.velocity[1].value[n] - a.velocity[1].value[n]),
                                across * (b.temperature.value[n] - a.temperature.value[n]),
                                along * (a.transverse[0].value[n] + b.transverse[0].value[n]),
                                along * (a.transverse[1].value[n] + b.transverse[1].value[n]) +
                                    (f.is_axisymmetric ? spreading : NOTHING)};
    const viscous_flux flux = viscous_flux_in_x(t, motion);
    fluxes->normal[n] = flux.normal;
    fluxes->shear[n] = flux.shear;
    fluxes->energy[n] = flux.energy;
  }
}

INLINE void find_open_stresses(const march *m, march_features f, diffusion d, int axis,
                               diffusing_side a, diffusing_side b, viscous_lanes *fluxes) {
  const int west = d.reach + !axis;
  WITH_FIXED(f.is_axisymmetric, WITH_CONSTANT(find_stresses, f.viscosity == VARYING, m, f, axis,
                                              west, d.reach, a, b, fluxes));
  if (d.reach == 0)
    EACH_CELL(m->cells, west, 0) {
      const cell_flags closures = closure_between(f, a.flags.value[n], b.flags.value[n]);
      fluxes->normal[n] = closures & IS_LISTED ? 0 : fluxes->normal[n];
      fluxes->shear[n] = closures & STOPS_SHEAR ? 0 : fluxes->shear[n];
      fluxes->energy[n] = closures & STOPS_ENERGY ? 0 : fluxes->energy[n];
    }
}

// Between the middle row and the newest.
VECTOR_ROUTINE void find_north_stresses(march_view m, march_features f, diffusion d) {
  const diffusing_row *below = AGED(d.memory->rows, 3, 1), *above = AGED(d.memory->rows, 3, 0);
  find_open_stresses(m, f, d, 1, side_of_row(m, f, below, below->transverse, 1, 0, d.above - 1),
                     side_of_row(m, f, above, above->transverse, 1, 0, d.above),
                     AGED(d.memory->across_y, 2, 0));
}

// What leaves a cell through its north and south faces.
INLINE real vertical_outflow(march_features f, real curvature, real north, real south) {
  return f.is_axisymmetric ? fused(curvature, north + south, north - south) : north - south;
}

INLINE void add_hoop_stress(const march *m, march_features f, diffusion d, const lanes rise,
                            state_lanes *increments) {
  const diffusing_row *row = AGED(d.memory->rows, 3, 1);
  const real curvature = curvature_above(m, f, d.above - 1), per_dx = per_cell_size(m, 0),
             per_dy = per_cell_size(m, 1) * scales_above(m, d.above - 1).weight,
             dt_over_dy = dt_over_height(m, d.above - 1);
  const real uniform = uniform_transport(&m->ctx->parameters.transport, 0).viscosity;
  EACH_CELL(m->cells, d.reach, d.reach) {
    const real divergence =
        (real)0.5 * (per_dx * m->columns.weight[n] * row->transverse[0][n] + per_dy * rise[n]);
    const real pressure = hoop_pressure(f.viscosity == VARYING ? row->viscosity[n] : uniform,
                                        2 * curvature * per_dy * row->velocity[1][n], divergence);
    increments->value[MOMENTUM_Y][n] +=
        row->flags[n] & IS_LISTED ? 0 : 2 * curvature * dt_over_dy * pressure;
  }
}

INLINE void add_net_stresses(const march *m, march_features f, diffusion d, real curvature,
                             const viscous_lanes *east, state_lanes *increments) {
  const viscous_lanes *south = AGED(d.memory->across_y, 2, 1),
                      *north = AGED(d.memory->across_y, 2, 0);
  const lane_view normal = view_of(east->normal, -1), shear = view_of(east->shear, -1),
                  energy = view_of(east->energy, -1);
  const real in_y = scales_above(m, d.above - 1).weight;
  EACH_CELL(m->cells, d.reach, d.reach) {
    const real in_x = m->columns.weight[n];
    increments->value[MOMENTUM_X][n] -=
        in_x * (east->normal[n] - normal.value[n]) +
        in_y * vertical_outflow(f, curvature, north->shear[n], south->shear[n]);
    increments->value[MOMENTUM_Y][n] -=
        in_x * (east->shear[n] - shear.value[n]) +
        in_y * vertical_outflow(f, curvature, north->normal[n], south->normal[n]);
    increments->value[TOTAL_ENERGY][n] -=
        in_x * (east->energy[n] - energy.value[n]) +
        in_y * vertical_outflow(f, curvature, north->energy[n], south->energy[n]);
  }
}

// Adds what the middle row's cells gain over the step.
VECTOR_ROUTINE void add_viscous_increments(march_view m, march_features f, diffusion d,
                                           state_lanes *increments) {
  const diffusing_row *below = AGED(d.memory->rows, 3, 2), *row = AGED(d.memory->rows, 3, 1),
                      *above = AGED(d.memory->rows, 3, 0);
  const real curvature = curvature_above(m, f, d.above - 1);
  struct {
    lanes transverse[2];
    viscous_lanes east;
  } work;
  UNROLL for (int axis = 0; axis < 2; axis++) {
    EACH_CELL(m->cells, d.reach + 1, d.reach + 1) {
      work.transverse[axis][n] = above->velocity[axis][n] - below->velocity[axis][n];
    }
  }
  const lanes *transverse = (const lanes *)work.transverse;
  find_open_stresses(m, f, d, 0, side_of_row(m, f, row, transverse, 0, 0, d.above - 1),
                     side_of_row(m, f, row, transverse, 0, +1, d.above - 1), &work.east);
  WITH_FIXED(f.is_axisymmetric, add_net_stresses(m, f, d, curvature, &work.east, increments));
  if (f.is_axisymmetric)
    add_hoop_stress(m, f, d, transverse[1], increments);
}

// The flux of a tracer for each unit by which it falls across a face, over its diffusivity.
INLINE real conductance(march_features f, real scale, real volume, real other_volume,
                        cell_flags flags, cell_flags other_flags) {
  return closure_between(f, flags, other_flags) & STOPS_GAS
             ? 0
             : 2 * scale * reciprocal(volume + other_volume);
}

// Sets what the middle row's tracers gain over the step.
VECTOR_ROUTINE void find_tracer_increments(march_view m, march_features f, diffusion d,
                                           mixed_lanes *increments) {
  const diffusing_row *below = AGED(d.memory->rows, 3, 2), *row = AGED(d.memory->rows, 3, 1),
                      *above = AGED(d.memory->rows, 3, 0);
  const real curvature = curvature_above(m, f, d.above - 1), per_dx = per_cell_size(m, 0),
             in_y = dt_over_height(m, d.above - 1) * per_cell_size(m, 1),
             south_face = in_y * scales_above(m, d.above - 2).face_weight,
             north_face = in_y * scales_above(m, d.above - 1).face_weight;
  const lane_view west_volume = view_of(row->specific_volume, -1),
                  east_volume = view_of(row->specific_volume, +1);
  const flag_view west_flags = view_of_flags(row->flags, -1),
                  east_flags = view_of_flags(row->flags, +1);
  lanes through[SIDE_COUNT];
  EACH_CELL(m->cells, d.reach, d.reach) {
    const real volume = row->specific_volume[n], in_x = dt_over_width(m, n) * per_dx;
    through[LEFT][n] = conductance(f, in_x * m->columns.west_face_weight[n], volume,
                                   west_volume.value[n], row->flags[n], west_flags.value[n]);
    through[RIGHT][n] = conductance(f, in_x * m->columns.face_weight[n], volume,
                                    east_volume.value[n], row->flags[n], east_flags.value[n]);
    through[BOTTOM][n] = conductance(f, south_face, volume, below->specific_volume[n],
                                     row->flags[n], below->flags[n]);
    through[TOP][n] = conductance(f, north_face, volume, above->specific_volume[n], row->flags[n],
                                  above->flags[n]);
  }
  EACH_SCALAR(f, f.gases, f.scalars) {
    const lane_view west = view_of(row->tracers[k], -1), east = view_of(row->tracers[k], +1);
    const real diffusivity = (real)m->ctx->parameters.transport.diffusivity[k];
    EACH_CELL(m->cells, d.reach, d.reach) {
      const real own = row->tracers[k][n];
      increments->scalars[k][n] =
          -diffusivity *
          ((through[RIGHT][n] * (own - east.value[n]) - through[LEFT][n] * (west.value[n] - own)) +
           vertical_outflow(f, curvature, through[TOP][n] * (own - above->tracers[k][n]),
                            through[BOTTOM][n] * (below->tracers[k][n] - own)));
    }
  }
}

#endif
