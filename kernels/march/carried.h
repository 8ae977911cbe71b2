// The stages of a march for what the gas carries: physics/mixture.h and physics/advection.h.
//
// With several gases, the march reconstructs mole fractions X, and in place of the density the
// number of moles N, in units of the first gas's. N is uniform where the pressure and temperature
// are, so a uniform temperature stays so. A face's densities are then N X times each gas's molar
// mass.
#ifndef FLOWINIT_CARRIED_H
#define FLOWINIT_CARRIED_H

#include "fluxes.h"
#include "physics/advection.h"
#include "slopes.h"

// What a round leaves for the next, as in muscl.h.
typedef struct {
  lanes value, rise; // G, a mole fraction, or a tracer
  lanes north, east_flux, south_flux;
  lane_view fetched;
} carried_memory;

typedef struct {
  lanes faces[SIDE_COUNT - 1]; // the north one is in the memory
  lanes run;
} carried_work;

// A row's carried fields, and the flow that carries them.
typedef struct {
  const carried_memory *old;
  carried_memory *next;
  carried_work *work;
  const state_lanes *states;
  real *face_density[SIDE_COUNT];
} carried_row;

// It holds a face's departure from the cell at first, and in the end what it carries per volume.
MARCH real *carried_face(const carried_row *row, int k, int face) {
  return face == TOP ? row->next[k].north : row->work[k].faces[face];
}

MARCH void fetch_carried(const march *m, march_features f, ptrdiff_t at, carried_memory *to) {
  EACH_CARRIED(f, 0, f.carried) {
    to[k].fetched = fetch(value_at(m->planes, carried_field(k), at));
  }
}

// Turns `density` into N, if there are several gases.
MARCH void read_carried(const march *m, march_features f, const carried_memory *old,
                        const lanes specific_volume, lanes density, lanes molar_volume,
                        carried_memory *next) {
  EACH_CARRIED(f, 1, f.gases) {
    const lane_view partial = old[k].fetched;
    const real excess = m->masses->inverse[k] - 1;
    EACH_CELL(m->cells, 2, 2) { density[n] = fused(partial.value[n], excess, density[n]); }
  }
  if (f.gases) {
    const lane_view energy_per_pressure = old[0].fetched;
    EACH_CELL(m->cells, 2, 2) {
      molar_volume[n] = reciprocal(density[n]);
      next[0].value[n] = energy_per_pressure.value[n];
    }
  }
  EACH_CARRIED(f, 1, f.gases) {
    const lane_view partial = old[k].fetched;
    const real moles_per_mass = m->masses->inverse[k];
    EACH_CELL(m->cells, 2, 2) {
      next[k].value[n] = partial.value[n] * moles_per_mass * molar_volume[n];
    }
  }
  EACH_CARRIED(f, f.gases, f.carried) {
    const lane_view tracer = old[k].fetched;
    EACH_CELL(m->cells, 2, 2) { next[k].value[n] = tracer.value[n] * specific_volume[n]; }
  }
}

// `volume` is the reciprocal of what the faces' densities are of: moles or mass.
MARCH void find_bounding_scales(const march *m, const carried_row *row, const lanes volume,
                                lanes scale) {
  const real *west = row->face_density[LEFT], *east = row->face_density[RIGHT],
             *south = row->face_density[BOTTOM], *north = row->face_density[TOP];
  const state_lanes *states = row->states;
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = primitive_at(states, n);
    const real sides[SIDE_COUNT] = {west[n], east[n], south[n], north[n]};
    scale[n] = bounding_scale(m->dt_over_dx * w.velocity_x, m->dt_over_dy * w.velocity_y,
                              (w.velocity_x > 0 ? sides[RIGHT] : sides[LEFT]) * volume[n],
                              (w.velocity_y > 0 ? sides[TOP] : sides[BOTTOM]) * volume[n]);
  }
}

MARCH real room_in(differences x, differences y, int n) {
  return greater(room_between(x.behind.value[n], x.ahead.value[n]),
                 room_between(y.behind.value[n], y.ahead.value[n]));
}

MARCH void find_departures(const march *m, march_features f, const carried_row *row, int k,
                           const lanes scale) {
  lanes slopes[2];
  const differences around[2] = {differences_along_x(m->cells, row->old[k].value, row->work[k].run),
                                 differences_along_y(row->old[k].rise, row->next[k].rise)};
  limit_slopes(f.limiter, m->cells, around, 2, slopes);
  real *west = carried_face(row, k, LEFT), *east = carried_face(row, k, RIGHT),
       *south = carried_face(row, k, BOTTOM), *north = carried_face(row, k, TOP);
  const state_lanes *states = row->states;
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = primitive_at(states, n);
    const real x = scale[n] * slopes[0][n], y = scale[n] * slopes[1][n];
    const real drift = m->dt_over_dx * w.velocity_x * x + m->dt_over_dy * w.velocity_y * y;
    const real room = room_in(around[0], around[1], n);
    west[n] = within(room, -x - drift);
    east[n] = within(room, x - drift);
    south[n] = within(room, -y - drift);
    north[n] = within(room, y - drift);
  }
  if (f.repairs)
    EACH_RARE_CELL(m->cells, 1, 1) {
      EACH_FACE {
        carried_face(row, k, face)[n] = is_flat(m, n, face) ? 0 : carried_face(row, k, face)[n];
      }
    }
}

// The first gas departs by what the others leave. With two or more others that may be too far, so
// all are scaled back together. The slack is for where it is absent, and its sums are only
// rounding.
MARCH void bound_first_gas(const march *m, march_features f, const carried_row *row) {
  const real slack = 8 * REAL_EPSILON;
  real *run = row->work[0].run; // G has done with it
  lanes rise_from_below, rise, departure[SIDE_COUNT], scale;
  EACH_CELL(m->cells, 2, 2) {
    run[n] = rise_from_below[n] = rise[n] = 0;
    departure[LEFT][n] = departure[RIGHT][n] = departure[BOTTOM][n] = departure[TOP][n] = 0;
  }
  EACH_CARRIED(f, 1, f.gases) {
    EACH_CELL(m->cells, 2, 1) { run[n] += row->work[k].run[n]; }
    EACH_CELL(m->cells, 1, 1) {
      rise_from_below[n] += row->old[k].rise[n];
      rise[n] += row->next[k].rise[n];
    }
    EACH_FACE {
      const real *own = carried_face(row, k, face);
      EACH_CELL(m->cells, 1, 1) { departure[face][n] += own[n]; }
    }
  }
  const differences x = {view_of(run, -1), view_of(run, 0)},
                    y = differences_along_y(rise_from_below, rise);
  EACH_CELL(m->cells, 1, 1) {
    const real room = room_in(x, y, n) + slack;
    const real farthest =
        greater(greater(magnitude(departure[LEFT][n]), magnitude(departure[RIGHT][n])),
                greater(magnitude(departure[BOTTOM][n]), magnitude(departure[TOP][n])));
    scale[n] = farthest > room ? room * reciprocal(greater(farthest, room)) : 1;
  }
  EACH_CARRIED(f, 0, f.gases) {
    EACH_FACE {
      real *own = carried_face(row, k, face);
      EACH_CELL(m->cells, 1, 1) { own[n] *= scale[n]; }
    }
  }
}

// Also turns the faces' N back into their density.
MARCH void predict_gases(const march *m, march_features f, const carried_row *row,
                         const lanes molar_volume) {
  lanes scale, moles;
  find_bounding_scales(m, row, molar_volume, scale);
  EACH_CARRIED(f, 0, f.gases) { find_departures(m, f, row, k, scale); }
  if (f.gases > 2)
    bound_first_gas(m, f, row);
  EACH_FACE {
    real *density = row->face_density[face], *energy_per_pressure = carried_face(row, 0, face);
    const real *in_cell = row->old[0].value;
    EACH_CELL(m->cells, 1, 1) {
      moles[n] = density[n];
      energy_per_pressure[n] += in_cell[n];
    }
    EACH_CARRIED(f, 1, f.gases) {
      real *partial = carried_face(row, k, face);
      const real *fraction = row->old[k].value, molar_mass = m->masses->ratio[k];
      EACH_CELL(m->cells, 1, 1) {
        const real own_moles = moles[n] * (fraction[n] + partial[n]);
        partial[n] = own_moles * molar_mass;
        density[n] = fused(own_moles, molar_mass - 1, density[n]);
      }
    }
  }
}

MARCH void predict_tracers(const march *m, march_features f, const carried_row *row,
                           const lanes specific_volume) {
  lanes scale;
  find_bounding_scales(m, row, specific_volume, scale);
  EACH_CARRIED(f, f.gases, f.carried) {
    find_departures(m, f, row, k, scale);
    EACH_FACE {
      real *own = carried_face(row, k, face);
      const real *density = row->face_density[face], *in_cell = row->old[k].value;
      EACH_CELL(m->cells, 1, 1) { own[n] = density[n] * (in_cell[n] + own[n]); }
    }
  }
}

MARCH void carry(strip cells, const flux_lanes *volumes, lane_view left, lane_view right,
                 lanes flux) {
  EACH_CELL(cells, 1, 0) {
    flux[n] = volumes->from_left[n] * left.value[n] + volumes->from_right[n] * right.value[n];
  }
}

MARCH void add_volumes(strip cells, const flux_lanes *volumes, lanes total) {
  EACH_CELL(cells, 1, 0) { total[n] = volumes->from_left[n] + volumes->from_right[n]; }
}

// What leaves each cell of the row below, given the fluxes through its faces.
typedef struct {
  lane_view west, east, south, north;
} fluxes_round;

MARCH fluxes_round round_cells(const lanes east, const lanes south, const lanes north) {
  const fluxes_round all = {view_of(east, -1), view_of(east, 0), view_of(south, 0),
                            view_of(north, 0)};
  return all;
}

MARCH real net_outflow(const fluxes_round *all, int n) {
  return (all->east.value[n] - all->west.value[n]) + (all->north.value[n] - all->south.value[n]);
}

// G is not conserved: G_t + div(G u) = G div u, with the faces' own volumes for div u (Johnsen and
// Colonius 2006). Its new values are also left in `energy_per_pressure`.
MARCH void update_carried(const march *m, march_features f, const carried_memory *old,
                          const carried_memory *next, const fluxes_round *volumes,
                          lanes energy_per_pressure) {
  const ptrdiff_t at = m->at - m->stride;
  EACH_CARRIED(f, 0, f.carried) {
    const lane_view cells = fetch(value_at(m->planes, carried_field(k), at));
    const fluxes_round fluxes =
        round_cells(old[k].east_flux, old[k].south_flux, next[k].south_flux);
    lane_target result = target_at(value_at(m->planes, carried_field(k) + 1, at));
    if (k == 0 && f.gases)
      EACH_CELL(m->cells, 0, 0) {
        result.value[n] = energy_per_pressure[n] =
            cells.value[n] -
            fused(-cells.value[n], net_outflow(volumes, n), net_outflow(&fluxes, n));
      }
    else
      EACH_CELL(m->cells, 0, 0) { result.value[n] = cells.value[n] - net_outflow(&fluxes, n); }
    flush(m->cells, &result);
  }
}

#endif
