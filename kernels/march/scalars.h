// The march's routines for the scalars that the gas carries: gas/mixture.h and scheme/advection.h.
//
// With several gases, the march reconstructs mole fractions X, and in place of the density the
// number of moles N, in units of the first gas's. N is uniform where the pressure and temperature
// are, so a uniform temperature stays so. A face's densities are then N X times each gas's molar
// mass.
#ifndef FLOWINIT_MARCH_SCALARS_H
#define FLOWINIT_MARCH_SCALARS_H

#include "march/sources.h"
#include "scheme/advection.h"
#include "scheme/weno.h"

// A face holds its departure from the cell at first, and in the end what it carries per volume.
INLINE real *scalar_face(const reconstruction *row, int k, int face) {
  return row->faces[face]->scalars[k];
}
INLINE real *face_density(const reconstruction *row, int face) {
  return row->faces[face]->flow.value[W_DENSITY];
}

// `volume` is the reciprocal of what the faces' densities are of: moles or mass.
INLINE void find_bounding_scales(const march *m, const reconstruction *row, const lanes volume,
                                 lanes scale) {
  const real *west = face_density(row, LEFT), *east = face_density(row, RIGHT),
             *south = face_density(row, BOTTOM), *north = face_density(row, TOP);
  const state_lanes *states = &row->cells->values.flow;
  const real dt_over_dy = dt_over_height(m, 0);
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = primitive_at(states, n);
    const real sides[SIDE_COUNT] = {west[n], east[n], south[n], north[n]};
    scale[n] = bounding_scale(dt_over_width(m, n) * w.velocity_x, dt_over_dy * w.velocity_y,
                              (w.velocity_x > 0 ? sides[RIGHT] : sides[LEFT]) * volume[n],
                              (w.velocity_y > 0 ? sides[TOP] : sides[BOTTOM]) * volume[n]);
  }
}

INLINE real room_in(differences x, differences y, int n) {
  return greater(room_between(x.behind.value[n], x.ahead.value[n]),
                 room_between(y.behind.value[n], y.ahead.value[n]));
}

INLINE void predict_departures(const march *m, march_features f, const reconstruction *row, int k,
                               const differences around[2], const lanes scale) {
  lanes slopes[2];
  limit_slopes(f.limiter, m->cells, around, 2, slopes);
  real *west = scalar_face(row, k, LEFT), *east = scalar_face(row, k, RIGHT),
       *south = scalar_face(row, k, BOTTOM), *north = scalar_face(row, k, TOP);
  const state_lanes *states = &row->cells->values.flow;
  const real dt_over_dy = dt_over_height(m, 0);
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = primitive_at(states, n);
    const real x = scale[n] * slopes[0][n], y = scale[n] * slopes[1][n];
    const real drift = dt_over_width(m, n) * w.velocity_x * x + dt_over_dy * w.velocity_y * y;
    const real room = room_in(around[0], around[1], n);
    west[n] = within(room, -x - drift);
    east[n] = within(room, x - drift);
    south[n] = within(room, -y - drift);
    north[n] = within(room, y - drift);
  }
}

INLINE void interpolate_departures(const march *m, const reconstruction *row, int k,
                                   const differences around[2]) {
  const state_lanes *states = &row->cells->values.flow;
  const real dt_over_dy = dt_over_height(m, 0);
  UNROLL for (int axis = 0; axis < 2; axis++) {
    real *behind = scalar_face(row, k, 2 * axis), *ahead = scalar_face(row, k, 2 * axis + 1);
    const differences d = around[axis];
    EACH_CELL(m->cells, 1, 1) {
      const real courant = dt_over_width(m, n) * magnitude(states->value[W_VELOCITY_X][n]) +
                           dt_over_dy * magnitude(states->value[W_VELOCITY_Y][n]);
      const real reach = greater(reciprocal(greater(courant, (real)0.5)) - 1, 0);
      behind[n] = -bounded_departure(reach, d.far_ahead.value[n], d.ahead.value[n],
                                     d.behind.value[n], d.far_behind.value[n]);
      ahead[n] = bounded_departure(reach, d.far_behind.value[n], d.behind.value[n],
                                   d.ahead.value[n], d.far_ahead.value[n]);
    }
  }
}

VECTOR_ROUTINE void find_departures(march_view m, march_features f, const reconstruction *row,
                                    int k, const lanes scale) {
  const differences around[2] = {
      differences_along_x(f, row->x_differences->scalars[k]),
      differences_along_y(row->y_differences[0]->scalars[k], row->y_differences[1]->scalars[k],
                          row->y_differences[2]->scalars[k], row->y_differences[3]->scalars[k])};
  if (f.scheme == SCHEME_WENO5)
    interpolate_departures(m, row, k, around);
  else
    predict_departures(m, f, row, k, around, scale);
  if (f.is_correction)
    EACH_RARE_CELL(m->cells, 1, 1) {
      EACH_FACE {
        scalar_face(row, k, face)[n] = is_flat(m, n, face) ? 0 : scalar_face(row, k, face)[n];
      }
    }
}

// The first gas departs by what the others leave. With two or more others that may be too far, so
// all are scaled back together. The slack is for where it is absent, and its sums are only
// rounding.
INLINE void bound_first_gas(const march *m, march_features f, const reconstruction *row) {
  const real slack = 8 * REAL_EPSILON;
  real *x_difference = row->x_differences->scalars[0]; // G has done with it
  lanes rise_from_below, rise, departure[SIDE_COUNT], scale;
  EACH_CELL(m->cells, 2, 2) {
    x_difference[n] = rise_from_below[n] = rise[n] = 0;
    departure[LEFT][n] = departure[RIGHT][n] = departure[BOTTOM][n] = departure[TOP][n] = 0;
  }
  EACH_SCALAR(f, 1, f.gases) {
    EACH_CELL(m->cells, 2, 1) { x_difference[n] += row->x_differences->scalars[k][n]; }
    EACH_CELL(m->cells, 1, 1) {
      rise_from_below[n] += row->y_differences[0]->scalars[k][n];
      rise[n] += row->y_differences[1]->scalars[k][n];
    }
    EACH_FACE {
      const real *own = scalar_face(row, k, face);
      EACH_CELL(m->cells, 1, 1) { departure[face][n] += own[n]; }
    }
  }
  const differences x = {view_of(x_difference, -1), view_of(x_difference, 0)},
                    y = {view_of(rise_from_below, 0), view_of(rise, 0)};
  EACH_CELL(m->cells, 1, 1) {
    const real room = room_in(x, y, n) + slack;
    const real farthest =
        greater(greater(magnitude(departure[LEFT][n]), magnitude(departure[RIGHT][n])),
                greater(magnitude(departure[BOTTOM][n]), magnitude(departure[TOP][n])));
    scale[n] = farthest > room ? room * reciprocal(greater(farthest, room)) : 1;
  }
  EACH_SCALAR(f, 0, f.gases) {
    EACH_FACE {
      real *own = scalar_face(row, k, face);
      EACH_CELL(m->cells, 1, 1) { own[n] *= scale[n]; }
    }
  }
}

// Also turns the faces' N back into their density.
VECTOR_ROUTINE void predict_gases(march_view m, march_features f, const reconstruction *row) {
  lanes scale, moles;
  if (f.scheme == SCHEME_MUSCL)
    find_bounding_scales(m, row, row->cells->molar_volume, scale);
  EACH_SCALAR(f, 0, f.gases) { find_departures(m, f, row, k, scale); }
  if (f.gases > 2)
    bound_first_gas(m, f, row);
  EACH_FACE {
    real *density = face_density(row, face), *energy_per_pressure = scalar_face(row, 0, face);
    const real *in_cell = row->cells->values.scalars[0];
    EACH_CELL(m->cells, 1, 1) {
      moles[n] = density[n];
      energy_per_pressure[n] += in_cell[n];
    }
    EACH_SCALAR(f, 1, f.gases) {
      real *partial = scalar_face(row, k, face);
      const real *fraction = row->cells->values.scalars[k],
                 molar_mass = m->ctx->parameters.molar_mass[k % MAX_GASES].IN_REAL;
      EACH_CELL(m->cells, 1, 1) {
        const real own_moles = moles[n] * (fraction[n] + partial[n]);
        partial[n] = own_moles * molar_mass;
        density[n] = fused(own_moles, molar_mass - 1, density[n]);
      }
    }
  }
}

// Half a step of the source of tracer k, less what added mass brings with it.
INLINE void predict_reaction(const march *m, march_features f, const cell_row *cells, int k,
                             const mixed_lanes *sourced, lanes change) {
  EACH_CELL(m->cells, 1, 1) { change[n] = sourced->scalars[k][n]; }
  if (is_sourced(f.sourced, DENSITY))
    EACH_CELL(m->cells, 1, 1) {
      change[n] -= cells->values.scalars[k][n] * sourced->flow.value[DENSITY][n];
    }
  EACH_CELL(m->cells, 1, 1) { change[n] *= (real)0.5 * cells->specific_volume[n]; }
}

// A reaction follows the cell's value, and so could take a face's past 0 or 1.
INLINE real reacted(bool is_bounded, real value, real change) {
  return is_bounded ? lesser(greater(value + change, lesser(value, 0)), greater(value, 1))
                    : value + change;
}

INLINE void put_reacted_faces(bool is_bounded, const march *m, const reconstruction *row, int k,
                              const lanes own, const lanes change) {
  EACH_FACE {
    real *on_face = scalar_face(row, k, face);
    const real *density = face_density(row, face);
    EACH_CELL(m->cells, 1, 1) {
      on_face[n] = density[n] * reacted(is_bounded, own[n] + on_face[n], change[n]);
    }
  }
}

// `increments` are what diffusion would add over a whole step, or NULL, and `sourced` the same for
// MUSCL-Hancock's sources.
VECTOR_ROUTINE void predict_tracers(march_view m, march_features f, const reconstruction *row,
                                    const mixed_lanes *increments, const mixed_lanes *sourced) {
  const real *specific_volume = row->cells->specific_volume;
  lanes scale, own, change;
  if (f.scheme == SCHEME_MUSCL)
    find_bounding_scales(m, row, specific_volume, scale);
  EACH_SCALAR(f, f.gases, f.scalars) {
    const real *in_cell = row->cells->values.scalars[k];
    real *centre = row->centres->scalars[k];
    find_departures(m, f, row, k, scale);
    if (increments) {
      const real *west = scalar_face(row, k, LEFT), *east = scalar_face(row, k, RIGHT),
                 *south = scalar_face(row, k, BOTTOM), *north = scalar_face(row, k, TOP);
      EACH_CELL(m->cells, 1, 1) {
        own[n] = fused((real)0.5 * specific_volume[n], increments->scalars[k][n], in_cell[n]);
        centre[n] = fused((real)0.25, (west[n] + east[n]) + (south[n] + north[n]), own[n]);
      }
    } else {
      EACH_CELL(m->cells, 1, 1) { own[n] = in_cell[n]; }
    }
    if (f.scheme == SCHEME_MUSCL && is_sourced(f.sourced, STATE_SIZE + k)) {
      predict_reaction(m, f, row->cells, k, sourced, change);
      if (increments)
        EACH_CELL(m->cells, 1, 1) { centre[n] += change[n]; }
      WITH_CONSTANT(put_reacted_faces, f.reacting >> k & 1, m, row, k, own, change);
      continue;
    }
    EACH_FACE {
      real *on_face = scalar_face(row, k, face);
      const real *density = face_density(row, face);
      EACH_CELL(m->cells, 1, 1) { on_face[n] = density[n] * (own[n] + on_face[n]); }
    }
  }
}

#endif
