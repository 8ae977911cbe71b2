// The fluxes through a row of faces.
#ifndef FLOWINIT_FLUXES_H
#define FLOWINIT_FLUXES_H

#include "march.h"
#include "physics/riemann_solver.h"

// One side of a row of faces: the states there, and two things about the cells behind them.
typedef struct {
  state_view states;
  lane_view sound_speed; // only for a flux that watches for shocks
  flag_view flags;       // likewise, or in a repair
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

// Every face gets the usual flux, with no branch. Then the few that it does not suit get another.
MARCH void fluxes_of_kind(flux_kind kind, const march *m, bool repairs, const face_row *row,
                          state_lanes *fluxes) {
  const real dt_over_dx = row->along_y ? m->dt_over_dy : m->dt_over_dx;

  const cell_flags special =
      flags_for_hll(row->along_y) | (kind == FLUX_LOW_MACH ? SHOCK_IN_X | SHOCK_IN_Y : 0);
  lanes wave_speeds;
  flag_lanes is_special;
  cell_flags any_special = 0;
  // In a loop of their own: a CPU overlaps the iterations of two better than those of one long
  // chain.
  if (!watches_for_shocks(kind))
    EACH_CELL(m->cells, 1, 0) {
      wave_speeds[n] = wave_speed_estimate(m->gas, state_behind(row, n), state_ahead(row, n));
    }
  EACH_CELL(m->cells, 1, 0) {
    const primitive left = state_behind(row, n), right = state_ahead(row, n);
    const real wave_speed = watches_for_shocks(kind) ? greater(row->behind.sound_speed.value[n],
                                                               row->ahead.sound_speed.value[n])
                                                     : wave_speeds[n];
    put_conserved(fluxes, n,
                  rotated_flux(row->along_y,
                               riemann_flux(kind, m->gas, left, right, wave_speed, dt_over_dx)));
    if (watches_for_shocks(kind)) {
      is_special[n] =
          (flags_of_face(row, n) & special) | (cell_flags)is_rough(left, right, wave_speed);
      any_special |= is_special[n];
    }
  }
  if (!any_special && !repairs)
    return;
  EACH_RARE_CELL(m->cells, 1, 0) {
    if (!(watches_for_shocks(kind) ? is_special[n] : flags_of_face(row, n)))
      continue;
    const primitive left = state_behind(row, n), right = state_ahead(row, n);
    const flux_kind safe =
        flags_of_face(row, n) & flags_for_hll(row->along_y) ? FLUX_HLL : FLUX_HLLC;
    put_conserved(fluxes, n,
                  rotated_flux(row->along_y,
                               riemann_flux(safe, m->gas, left, right,
                                            wave_speed_estimate(m->gas, left, right), dt_over_dx)));
  }
}

MARCH void find_fluxes(const march *m, march_features f, const face_row *row, state_lanes *fluxes) {
  switch (f.flux) {
  case FLUX_HYBRID: fluxes_of_kind(FLUX_HYBRID, m, f.repairs, row, fluxes); break;
  case FLUX_LOW_MACH: fluxes_of_kind(FLUX_LOW_MACH, m, f.repairs, row, fluxes); break;
  case FLUX_HLLC: fluxes_of_kind(FLUX_HLLC, m, f.repairs, row, fluxes); break;
  default: fluxes_of_kind(FLUX_HLL, m, f.repairs, row, fluxes);
  }
}

#endif
