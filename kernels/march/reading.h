// Reading a row of cells, and the differences round it.
#ifndef FLOWINIT_MARCH_READING_H
#define FLOWINIT_MARCH_READING_H

#include "march/march.h"

// A GPU needs the time of a whole row to load the next.
typedef struct {
  state_view flow;
  lane_view scalars[MAX_SCALARS];
} fetched_row;

// A row in the primitive variables. With several gases, its density is the number of moles, and its
// scalars are 1 / (gamma - 1) and mole fractions: see scalars.h.
typedef struct {
  mixed_lanes values;
  lanes specific_volume;
  lanes mass_density, molar_volume; // only with several gases
  lanes hydrostatic[2]; // only under gravity: the rise in pressure to the east and north faces
} cell_row;

INLINE const real *densities_of(march_features f, const cell_row *row) {
  return f.gases ? row->mass_density : row->values.flow.value[W_DENSITY];
}
INLINE const real *molar_volumes_of(march_features f, const cell_row *row) {
  return f.gases ? row->molar_volume : row->specific_volume;
}

INLINE void fetch_row(march_features f, const planes *p, ptrdiff_t at, fetched_row *to) {
  to->flow = fetch_conserved(p, at);
  EACH_SCALAR(f, 0, f.scalars) { to->scalars[k] = fetch(value_at(p, scalar_field(k), at)); }
}

INLINE void read_flow(bool is_mixed, const march *m, int reach, const fetched_row *from,
                      cell_row *to) {
  const state_view fetched = from->flow;
  const lane_view energy_per_pressure = is_mixed ? from->scalars[0] : fetched.of[DENSITY];
  EACH_CELL(m->cells, reach, reach) {
    const conserved u = conserved_in(&fetched, n);
    to->specific_volume[n] = reciprocal(u.density);
    put_primitive(&to->values.flow, n,
                  to_primitive(gas_in_lane(m, is_mixed, energy_per_pressure.value, n), u,
                               to->specific_volume[n]));
  }
}

INLINE void read_gases(const march *m, march_features f, int reach, const fetched_row *from,
                       cell_row *to) {
  real *moles = to->values.flow.value[W_DENSITY];
  const lane_view energy_per_pressure = from->scalars[0];
  EACH_CELL(m->cells, reach, reach) {
    to->mass_density[n] = moles[n];
    to->values.scalars[0][n] = energy_per_pressure.value[n];
  }
  EACH_SCALAR(f, 1, f.gases) {
    const lane_view partial = from->scalars[k];
    const real excess = m->ctx->parameters.moles_per_mass[k % MAX_GASES].IN_REAL - 1;
    EACH_CELL(m->cells, reach, reach) { moles[n] = fused(partial.value[n], excess, moles[n]); }
  }
  EACH_CELL(m->cells, reach, reach) { to->molar_volume[n] = reciprocal(moles[n]); }
  EACH_SCALAR(f, 1, f.gases) {
    const lane_view partial = from->scalars[k];
    const real moles_per_mass = m->ctx->parameters.moles_per_mass[k % MAX_GASES].IN_REAL;
    EACH_CELL(m->cells, reach, reach) {
      to->values.scalars[k][n] = partial.value[n] * moles_per_mass * to->molar_volume[n];
    }
  }
}

VECTOR_ROUTINE void read_cells(march_view m, march_features f, const fetched_row *from,
                               cell_row *to) {
  const int reach = lookahead(f) + 1;
  WITH_CONSTANT(read_flow, f.gases, m, reach, from, to);
  if (f.gases)
    read_gases(m, f, reach, from, to);
  EACH_SCALAR(f, f.gases, f.scalars) {
    const lane_view tracer = from->scalars[k];
    EACH_CELL(m->cells, reach, reach) {
      to->values.scalars[k][n] = tracer.value[n] * to->specific_volume[n];
    }
  }
}

INLINE bool is_unphysical(march_features f, const cell_row *row, int n) {
  return !((int)(densities_of(f, row)[n] > REAL_TINY) &
           (int)(row->values.flow.value[W_PRESSURE][n] * row->specific_volume[n] > REAL_TINY));
}

// A stage of a step may leave a cell unphysical. The next then finds its fluxes from the state that
// the cell had at the step's start. That still conserves, and only the step's result must be good.
VECTOR_ROUTINE void replace_unphysical_cells(march_view m, march_features f, cell_row *row) {
  const int reach = lookahead(f) + 1;
  cell_flags any = 0;
  EACH_CELL(m->cells, reach, reach) { any |= is_unphysical(f, row, n); }
  if (!any)
    return;
  fetched_row fetched;
  cell_row start;
  fetch_row(f, &m->ctx->patch.start, m->at + lookahead(f) * m->stride, &fetched);
  read_cells(m, f, &fetched, &start);
  EACH_RARE_CELL(m->cells, reach, reach) {
    if (!is_unphysical(f, row, n))
      continue;
    put_primitive(&row->values.flow, n, primitive_at(&start.values.flow, n));
    row->specific_volume[n] = start.specific_volume[n];
    if (f.gases) {
      row->mass_density[n] = start.mass_density[n];
      row->molar_volume[n] = start.molar_volume[n];
    }
    EACH_SCALAR(f, 0, f.scalars) { row->values.scalars[k][n] = start.values.scalars[k][n]; }
  }
}

// Gravity along an axis times half the least cell size, in the row `rows` above the one being
// worked on.
INLINE void find_half_cell_gravity(const march *m, march_features f, int axis, int rows, int reach,
                                   lanes gravity) {
  if (f.gravity == VARYING) {
    const lane_view plane =
        fetch((const real *)m->ctx->patch.half_cell_gravity[axis] + m->at + rows * m->stride);
    EACH_CELL(m->cells, reach, reach) { gravity[n] = plane.value[n]; }
  } else {
    const real uniform = half_cell_gravity(m->ctx, axis, 0);
    EACH_CELL(m->cells, reach, reach) { gravity[n] = uniform; }
  }
}

VECTOR_ROUTINE void find_hydrostatic_increments(march_view m, march_features f, cell_row *row) {
  const int reach = lookahead(f) + 1;
  const real *density = densities_of(f, row);
  const real height = scales_above(m, lookahead(f)).length;
  find_half_cell_gravity(m, f, 0, lookahead(f), reach, row->hydrostatic[0]);
  find_half_cell_gravity(m, f, 1, lookahead(f), reach, row->hydrostatic[1]);
  EACH_CELL(m->cells, reach, reach) {
    row->hydrostatic[0][n] = row->hydrostatic[0][n] * m->columns.length[n] * density[n];
    row->hydrostatic[1][n] = row->hydrostatic[1][n] * height * density[n];
  }
}

// Differences of pressure leave out the hydrostatic part, which makes a gas at rest stay so
// (Kappeli and Mishra 2016). These are from each cell to the one above it.
VECTOR_ROUTINE void find_y_differences(march_view m, march_features f, const cell_row *below,
                                       const cell_row *above, mixed_lanes *y_differences) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    const int reach = v == W_VELOCITY_Y && f.keeps_eddies ? 2 : 1; // for slow.h
    EACH_CELL(m->cells, reach, reach) {
      y_differences->flow.value[v][n] =
          above->values.flow.value[v][n] - below->values.flow.value[v][n];
    }
  }
  if (f.gravity)
    EACH_CELL(m->cells, 1, 1) {
      y_differences->flow.value[W_PRESSURE][n] -=
          above->hydrostatic[1][n] + below->hydrostatic[1][n];
    }
  EACH_SCALAR(f, 0, f.scalars) {
    EACH_CELL(m->cells, 1, 1) {
      y_differences->scalars[k][n] = above->values.scalars[k][n] - below->values.scalars[k][n];
    }
  }
}

INLINE void find_x_difference(strip cells, int reach, const lanes row, lanes x_difference) {
  const lane_view east = view_of(row, +1);
  EACH_CELL(cells, reach + 1, reach) { x_difference[n] = east.value[n] - row[n]; }
}

// The same to the cell east of it.
VECTOR_ROUTINE void find_x_differences(march_view m, march_features f, const cell_row *row,
                                       mixed_lanes *x_differences) {
  const int reach = lookahead(f);
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    find_x_difference(m->cells, reach, row->values.flow.value[v], x_differences->flow.value[v]);
  }
  if (f.gravity) {
    const lane_view east = view_of(row->hydrostatic[0], +1);
    EACH_CELL(m->cells, reach + 1, reach) {
      x_differences->flow.value[W_PRESSURE][n] -= east.value[n] + row->hydrostatic[0][n];
    }
  }
  EACH_SCALAR(f, 0, f.scalars) {
    find_x_difference(m->cells, reach, row->values.scalars[k], x_differences->scalars[k]);
  }
}

#endif
