// The fluxes through a row of faces.
#ifndef FLOWINIT_FLUXES_H
#define FLOWINIT_FLUXES_H

#include "march.h"
#include "physics/riemann_solver.h"

// One side of a row of faces: the states there, and something about the cells behind them.
typedef struct {
  state_view states;
  lane_view energy_per_pressure; // only with several gases
  lane_view sound_speed;         // only for a flux that watches for shocks
  flag_view flags;               // likewise, or in a repair
} face_side;

// Lane n is the face between behind's n and ahead's n. Along x, that is each cell's east face.
typedef struct {
  bool along_y;
  face_side behind, ahead;
} face_row;

MARCH primitive state_behind(const face_row *row, int n) {
  return rotated_state(row->along_y, primitive_in(&row->behind.states, n));
}

MARCH primitive state_ahead(const face_row *row, int n) {
  return rotated_state(row->along_y, primitive_in(&row->ahead.states, n));
}

MARCH cell_flags flags_of_face(const face_row *row, int n) {
  return row->behind.flags.value[n] | row->ahead.flags.value[n];
}

// HLL takes a face that runs across a shock, and those of a cell at fault.
MARCH cell_flags flags_for_hll(bool along_y) {
  return AT_FAULT | (along_y ? SHOCK_IN_X : SHOCK_IN_Y);
}

typedef struct {
  state_lanes flow;
  lanes from_left, from_right; // only if the gas carries anything
} flux_lanes;

typedef enum { NOTHING_CARRIED, TRACERS_CARRIED, GASES_CARRIED } cargo;

MARCH real wave_speed_of_face(cargo load, const march *m, const face_row *row, int n) {
  const gas g = load == GASES_CARRIED
                    ? gas_with(m->gas, lesser(row->behind.energy_per_pressure.value[n],
                                              row->ahead.energy_per_pressure.value[n]))
                    : m->gas;
  return wave_speed_estimate(g, state_behind(row, n), state_ahead(row, n));
}

MARCH void put_flux(flux_kind kind, cargo load, const march *m, const face_row *row, int n,
                    real wave_speed, flux_lanes *fluxes) {
  const face_flux flux = riemann_flux(
      kind, gas_in_lane(m, load == GASES_CARRIED, row->behind.energy_per_pressure.value, n),
      state_behind(row, n),
      gas_in_lane(m, load == GASES_CARRIED, row->ahead.energy_per_pressure.value, n),
      state_ahead(row, n), wave_speed, row->along_y ? m->dt_over_dy : m->dt_over_dx);
  put_conserved(&fluxes->flow, n, rotated_flux(row->along_y, flux.flow));
  if (load != NOTHING_CARRIED) {
    fluxes->from_left[n] = flux.from_left;
    fluxes->from_right[n] = flux.from_right;
  }
}

// With no branch. Returns whether there is a face that this flux does not suit.
MARCH bool put_usual_fluxes(flux_kind kind, cargo load, const march *m, const face_row *row,
                            flux_lanes *fluxes, flag_lanes is_special) {
  const cell_flags special =
      flags_for_hll(row->along_y) | (kind == FLUX_LOW_MACH ? SHOCK_IN_X | SHOCK_IN_Y : 0);
  lanes wave_speeds;
  cell_flags any_special = 0;
  // In a loop of their own: a CPU overlaps the iterations of two better than those of one long
  // chain.
  if (!watches_for_shocks(kind))
    EACH_CELL(m->cells, 1, 0) { wave_speeds[n] = wave_speed_of_face(load, m, row, n); }
  EACH_CELL(m->cells, 1, 0) {
    const real wave_speed = watches_for_shocks(kind) ? greater(row->behind.sound_speed.value[n],
                                                               row->ahead.sound_speed.value[n])
                                                     : wave_speeds[n];
    if (watches_for_shocks(kind)) {
      is_special[n] = (flags_of_face(row, n) & special) |
                      (cell_flags)is_rough(state_behind(row, n), state_ahead(row, n), wave_speed);
      any_special |= is_special[n];
    }
    put_flux(kind, load, m, row, n, wave_speed, fluxes);
  }
  return any_special;
}

MARCH bool put_fluxes_with(cargo load, flux_kind kind, const march *m, const face_row *row,
                           flux_lanes *fluxes, flag_lanes is_special) {
  switch (kind) {
  case FLUX_HYBRID: return put_usual_fluxes(FLUX_HYBRID, load, m, row, fluxes, is_special);
  case FLUX_LOW_MACH: return put_usual_fluxes(FLUX_LOW_MACH, load, m, row, fluxes, is_special);
  case FLUX_HLLC: return put_usual_fluxes(FLUX_HLLC, load, m, row, fluxes, is_special);
  default: return put_usual_fluxes(FLUX_HLL, load, m, row, fluxes, is_special);
  }
}

// Every face gets the usual flux. Then the few that it does not suit get another.
MARCH void find_fluxes(const march *m, march_features f, const face_row *row, flux_lanes *fluxes) {
  // A GPU kernel that has carried fields finds their volumes in any case.
  const cargo load = f.gases                                 ? GASES_CARRIED
                     : (IS_GPU ? f.most_carried : f.carried) ? TRACERS_CARRIED
                                                             : NOTHING_CARRIED;
  flag_lanes is_special;
  const bool any_special =
      load == GASES_CARRIED ? put_fluxes_with(GASES_CARRIED, f.flux, m, row, fluxes, is_special)
      : load == TRACERS_CARRIED
          ? put_fluxes_with(TRACERS_CARRIED, f.flux, m, row, fluxes, is_special)
          : put_fluxes_with(NOTHING_CARRIED, f.flux, m, row, fluxes, is_special);
  if (!any_special && !f.repairs)
    return;
  EACH_RARE_CELL(m->cells, 1, 0) {
    if (watches_for_shocks(f.flux) ? is_special[n] : flags_of_face(row, n))
      put_flux(flags_of_face(row, n) & flags_for_hll(row->along_y) ? FLUX_HLL : FLUX_HLLC, load, m,
               row, n, wave_speed_of_face(load, m, row, n), fluxes);
  }
}

#endif
