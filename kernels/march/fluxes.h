// The fluxes through a row of faces, times dt/dx or dt/dy. find_fluxes, at the end, is the entry;
// put_flux does one face.
#ifndef FLOWINIT_MARCH_FLUXES_H
#define FLOWINIT_MARCH_FLUXES_H

#include "march/slow.h"
#include "scheme/sources.h"
#include "scheme/weno.h"

// HLL takes a face that runs across a shock, and those of a cell at fault.
INLINE cell_flags flags_for_hll(bool along_y) {
  return AT_FAULT | (along_y ? SHOCK_IN_X : SHOCK_IN_Y);
}

typedef enum { NO_SCALARS, ONLY_TRACERS, WITH_GASES } scalar_kinds;

INLINE real wave_speed_of_face(flux_kind kind, scalar_kinds kinds, const march *m,
                               const face_row *row, int n) {
  const gas g = kinds == WITH_GASES
                    ? gas_with(m->gas, lesser(row->behind.energy_per_pressure.value[n],
                                              row->ahead.energy_per_pressure.value[n]))
                    : m->gas;
  return wave_speed_for(kind, g, state_behind(row, n), state_ahead(row, n));
}

INLINE void put_flux(flux_kind kind, scalar_kinds kinds, const march *m, const face_row *row, int n,
                     real wave_speed, flux_lanes *fluxes) {
  const face_flux flux = riemann_flux(
      kind, gas_in_lane(m, kinds == WITH_GASES, row->behind.energy_per_pressure.value, n),
      state_behind(row, n),
      gas_in_lane(m, kinds == WITH_GASES, row->ahead.energy_per_pressure.value, n),
      state_ahead(row, n), wave_speed, row->along_y ? m->dt_over_dy : m->dt_over_dx);
  put_conserved(&fluxes->flow, n, rotated_flux(row->along_y, flux.flow));
  if (kinds != NO_SCALARS) {
    fluxes->from_left[n] = flux.from_left;
    fluxes->from_right[n] = flux.from_right;
  }
}

// With no branch. Returns whether there is a face that this flux does not suit.
INLINE bool put_usual_fluxes(flux_kind kind, scalar_kinds kinds, const march *m,
                             const face_row *row, flux_lanes *fluxes, flag_lanes is_special) {
  const cell_flags special = flags_for_hll(row->along_y);
  lanes wave_speeds;
  cell_flags any_special = 0;
  // In a loop of their own: a CPU overlaps the iterations of two better than those of one long
  // chain.
  if (!watches_for_shocks(kind))
    EACH_CELL(m->cells, 1, 0) { wave_speeds[n] = wave_speed_of_face(kind, kinds, m, row, n); }
  EACH_CELL(m->cells, 1, 0) {
    const real wave_speed = watches_for_shocks(kind) ? greater(row->behind.sound_speed.value[n],
                                                               row->ahead.sound_speed.value[n])
                                                     : wave_speeds[n];
    if (watches_for_shocks(kind)) {
      is_special[n] = (flags_of_face(row, n) & special) |
                      (cell_flags)is_rough(state_behind(row, n), state_ahead(row, n), wave_speed);
      any_special |= is_special[n];
    }
    put_flux(kind, kinds, m, row, n, wave_speed, fluxes);
  }
  return any_special;
}

INLINE bool put_fluxes_with(scalar_kinds kinds, flux_kind kind, const march *m, const face_row *row,
                            flux_lanes *fluxes, flag_lanes is_special) {
  switch (kind) {
  case FLUX_LOW_MACH:
  case FLUX_HYBRID: return put_usual_fluxes(FLUX_HYBRID, kinds, m, row, fluxes, is_special);
  case FLUX_HLLC: return put_usual_fluxes(FLUX_HLLC, kinds, m, row, fluxes, is_special);
  default: return put_usual_fluxes(FLUX_HLL, kinds, m, row, fluxes, is_special);
  }
}

INLINE face_side side_of_faces(march_features f, const mixed_lanes *faces, const cell_row *cells,
                               const lanes sound_speed, const flag_lanes flags, int shift) {
  face_side one = {view_of_states(&faces->flow, shift)};
  if (f.gases)
    one.energy_per_pressure = view_of(faces->scalars[0], shift);
  if (watches_for_shocks(f.flux))
    one.sound_speed = view_of(sound_speed, shift);
  if (has_flags(f))
    one.flags = view_of_flags(flags, shift);
  one.faces = faces;
  one.cells = cells;
  one.shift = shift;
  return one;
}

INLINE void find_point_fluxes(bool is_mixed, const march *m, march_features f, bool along_y,
                              const cell_row *row, state_lanes *fluxes) {
  const real *density = densities_of(f, row);
  EACH_CELL(m->cells, 1, 1) {
    primitive w = primitive_at(&row->values.flow, n);
    w.density = density[n];
    put_conserved(
        fluxes, n,
        rotated_flux(along_y, point_flux(gas_in_lane(m, is_mixed, row->values.scalars[0], n),
                                         rotated_state(along_y, w),
                                         along_y ? m->dt_over_dy : m->dt_over_dx)));
  }
}

// The fourth-order term of scheme/weno.h is left out where it would take more from a cell than it
// has, or unsettle the pressure: at shocks, at steep contacts, and where the gas changes.
INLINE void find_fourth_order_shares(const march *m, march_features f, const face_row *row,
                                     lanes share) {
  const lane_view behind = view_of(row->behind.cells->specific_volume, 0),
                  ahead = view_of(row->ahead.cells->specific_volume, row->ahead.shift);
  EACH_CELL(m->cells, 1, 0) {
    const int is_gentle = (int)(behind.value[n] < 2 * ahead.value[n]) &
                          (int)(ahead.value[n] < 2 * behind.value[n]) &
                          (int)!(flags_of_face(row, n) & (SHOCK_IN_X | SHOCK_IN_Y));
    share[n] = is_gentle ? (real)(1.0 / 6) : 0;
  }
  EACH_SCALAR(f, 1, f.gases) {
    const lane_view a = view_of(row->behind.cells->values.scalars[k], 0),
                    b = view_of(row->ahead.cells->values.scalars[k], row->ahead.shift);
    EACH_CELL(m->cells, 1, 0) {
      share[n] = magnitude(a.value[n] - b.value[n]) > 16 * REAL_EPSILON ? 0 : share[n];
    }
  }
}

INLINE void raise_order_along(bool along_y, const march *m, march_features f, const face_row *row,
                              flux_lanes *fluxes) {
  state_lanes points[2];
  lanes share;
  find_fourth_order_shares(m, f, row, share);
  WITH_CONSTANT(find_point_fluxes, f.gases, m, f, along_y, row->behind.cells, &points[0]);
  if (along_y)
    WITH_CONSTANT(find_point_fluxes, f.gases, m, f, along_y, row->ahead.cells, &points[1]);
  const state_view ahead = view_of_states(&points[along_y], !along_y);
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    EACH_CELL(m->cells, 1, 0) {
      fluxes->flow.value[v][n] = fourth_order_flux(share[n], fluxes->flow.value[v][n],
                                                   points[0].value[v][n], ahead.of[v].value[n]);
    }
  }
  if (f.gravity) { // each cell's pressure counts as it would be on the face
    const lane_view behind = view_of(row->behind.cells->hydrostatic[along_y], 0),
                    beyond = view_of(row->ahead.cells->hydrostatic[along_y], !along_y);
    EACH_CELL(m->cells, 1, 0) {
      fluxes->flow.value[MOMENTUM_X + along_y][n] += share[n] *
                                                     (along_y ? m->dt_over_dy : m->dt_over_dx) *
                                                     (beyond.value[n] - behind.value[n]);
    }
  }
  if (f.scalars) {
    const lane_view left = row->behind.states.of[W_DENSITY],
                    right = row->ahead.states.of[W_DENSITY];
    EACH_CELL(m->cells, 1, 0) { // what is carried follows the new flux of mass
      const real mass = fluxes->flow.value[DENSITY][n];
      const real volume = mass * reciprocal(mass > 0 ? left.value[n] : right.value[n]);
      fluxes->from_left[n] = share[n] == 0 ? fluxes->from_left[n] : mass > 0 ? volume : 0;
      fluxes->from_right[n] = share[n] == 0 ? fluxes->from_right[n] : mass > 0 ? 0 : volume;
    }
  }
}

VECTOR_ROUTINE void raise_order_of_fluxes(march_view m, march_features f,
                                          const face_row *__restrict row, flux_lanes *fluxes) {
  WITH_CONSTANT(raise_order_along, row->along_y, m, f, row, fluxes);
}

INLINE bool put_fluxes_along(bool along_y, scalar_kinds kinds, flux_kind kind, const march *m,
                             const face_row *given, flux_lanes *fluxes, flag_lanes is_special) {
  face_row row = *given;
  row.along_y = along_y;
  return put_fluxes_with(kinds, kind, m, &row, fluxes, is_special);
}

VECTOR_ROUTINE bool put_plain_fluxes(march_view m, flux_kind kind, const face_row *row,
                                     flux_lanes *fluxes, flag_lanes is_special) {
  return WITH_CONSTANT(put_fluxes_along, row->along_y, NO_SCALARS, kind, m, row, fluxes,
                       is_special);
}

VECTOR_ROUTINE bool put_fluxes_of_tracers(march_view m, flux_kind kind, const face_row *row,
                                          flux_lanes *fluxes, flag_lanes is_special) {
  return WITH_CONSTANT(put_fluxes_along, row->along_y, ONLY_TRACERS, kind, m, row, fluxes,
                       is_special);
}

VECTOR_ROUTINE bool put_fluxes_of_gases(march_view m, flux_kind kind, const face_row *row,
                                        flux_lanes *fluxes, flag_lanes is_special) {
  return WITH_CONSTANT(put_fluxes_along, row->along_y, WITH_GASES, kind, m, row, fluxes,
                       is_special);
}

VECTOR_ROUTINE void put_special_fluxes(march_view m, march_features f, scalar_kinds kinds,
                                       const face_row *row, const flag_lanes is_special,
                                       flux_lanes *fluxes) {
  EACH_RARE_CELL(m->cells, 1, 0) {
    if (watches_for_shocks(f.flux) ? is_special[n] : flags_of_face(row, n) & AT_FAULT)
      put_flux(flags_of_face(row, n) &
                       (watches_for_shocks(f.flux) ? flags_for_hll(row->along_y) : AT_FAULT)
                   ? FLUX_HLL
                   : FLUX_HLLC,
               kinds, m, row, n, wave_speed_of_face(f.flux, kinds, m, row, n), fluxes);
  }
}

INLINE bool may_touch_walls(const march *m, bool along_y) {
  return along_y ? m->j == 0 || m->j == m->ctx->patch.rows
                 : m->ctx->patch.is_sealed[LEFT] || m->ctx->patch.is_sealed[RIGHT];
}

VECTOR_ROUTINE bool find_closures(march_view m, march_features f, const face_row *__restrict row,
                                  flag_lanes closures) {
  cell_flags any = 0;
  EACH_CELL(m->cells, 1, 0) {
    any |= closures[n] = closure_between(f, row->behind.flags.value[n], row->ahead.flags.value[n]);
  }
  return any;
}

INLINE bool is_pushed(march_features f, const face_row *row) {
  return is_sourced(f.sourced, MOMENTUM_X + row->along_y);
}

// A no-slip wall's ghost cells reverse the velocity along it, so the predictor compresses them
// where it expands the gas, and the pressure between the two would feed sound. Nor is a force on
// any wall's ghost cells mirrored. Such a wall takes the pressure between the gas and its image
// instead.
INLINE void press_on_walls(const march *m, march_features f, const face_row *row,
                           const flag_lanes closures, flux_lanes *fluxes) {
  EACH_RARE_CELL(m->cells, 1, 0) {
    if ((closures[n] & (STOPS_GAS | IS_LISTED | (is_pushed(f, row) ? 0 : STOPS_SHEAR))) !=
        STOPS_GAS)
      continue;
    const bool is_ahead = row->behind.flags.value[n] & STOPS_GAS;
    const primitive behind = state_behind(row, n), ahead = state_ahead(row, n);
    const primitive inside = {is_ahead ? ahead.density : behind.density,
                              is_ahead ? -ahead.velocity_x : behind.velocity_x, 0,
                              is_ahead ? ahead.pressure : behind.pressure},
                    image = {inside.density, -inside.velocity_x, 0, inside.pressure};
    const gas g = f.gases ? gas_with(m->gas, is_ahead ? row->ahead.energy_per_pressure.value[n]
                                                      : row->behind.energy_per_pressure.value[n])
                          : m->gas;
    fluxes->flow.value[MOMENTUM_X + row->along_y][n] =
        (row->along_y ? m->dt_over_dy : m->dt_over_dx) *
        fused(inside.density * wave_speed_estimate(g, inside, image), inside.velocity_x,
              inside.pressure);
  }
}

// A wall still takes the pressure.
VECTOR_ROUTINE void close_faces(march_view m, march_features f, bool along_y,
                                const flag_lanes closures, flux_lanes *fluxes) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    const cell_flags closing =
        v == MOMENTUM_X + along_y ? (cell_flags)IS_LISTED : (cell_flags)STOPS_GAS;
    EACH_CELL(m->cells, 1, 0) {
      fluxes->flow.value[v][n] = closures[n] & closing ? 0 : fluxes->flow.value[v][n];
    }
  }
  if (f.scalars)
    EACH_CELL(m->cells, 1, 0) {
      fluxes->from_left[n] = closures[n] ? 0 : fluxes->from_left[n];
      fluxes->from_right[n] = closures[n] ? 0 : fluxes->from_right[n];
    }
}

VECTOR_ROUTINE void find_scalar_fluxes(march_view m, march_features f, const face_row *row,
                                       flux_lanes *fluxes) {
  EACH_SCALAR(f, 0, f.scalars) {
    const lane_view left = view_of(row->behind.faces->scalars[k], 0),
                    right = k == 0 && f.gases
                                ? row->ahead.energy_per_pressure
                                : view_of(row->ahead.faces->scalars[k], row->ahead.shift);
    EACH_CELL(m->cells, 1, 0) {
      fluxes->scalars[k][n] =
          fluxes->from_left[n] * left.value[n] + fluxes->from_right[n] * right.value[n];
    }
  }
  if (f.gases)
    EACH_CELL(m->cells, 1, 0) { fluxes->volume[n] = fluxes->from_left[n] + fluxes->from_right[n]; }
}

// Every face gets the usual flux. Then the few that it does not suit get another, or none.
INLINE void find_fluxes(const march *m, march_features f, const face_row *row,
                        const slow_rows *slow, flux_lanes *fluxes) {
  const scalar_kinds kinds = f.gases ? WITH_GASES : f.scalars ? ONLY_TRACERS : NO_SCALARS;
  flag_lanes is_special, closures;
  const bool any_special =
      (kinds == WITH_GASES     ? put_fluxes_of_gases(m, f.flux, row, fluxes, is_special)
       : kinds == ONLY_TRACERS ? put_fluxes_of_tracers(m, f.flux, row, fluxes, is_special)
                               : put_plain_fluxes(m, f.flux, row, fluxes, is_special)) ||
      f.is_correction;
  if (f.keeps_eddies && slow->has_slow_cells)
    relieve_slow_faces(m, f, row, slow, fluxes);
  if (f.scheme == SCHEME_WENO5)
    raise_order_of_fluxes(m, f, row, fluxes);
  const bool any_closed = has_closed_faces(f) &&
                          (IS_GPU || f.has_bodies || may_touch_walls(m, row->along_y)) &&
                          find_closures(m, f, row, closures);
  if (any_special || any_closed) {
    if (any_special)
      put_special_fluxes(m, f, kinds, row, is_special, fluxes);
    if (any_closed && (f.viscosity || is_pushed(f, row)) && f.scheme == SCHEME_MUSCL)
      press_on_walls(m, f, row, closures, fluxes);
    if (any_closed)
      close_faces(m, f, row->along_y, closures, fluxes);
  }
  if (f.scalars)
    find_scalar_fluxes(m, f, row, fluxes);
}

#endif
