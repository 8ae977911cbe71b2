// What is special about each cell of a row: shocks, faults, bodies and walls.
#ifndef FLOWINIT_MARCH_FLAGS_H
#define FLOWINIT_MARCH_FLAGS_H

#include "march/slopes.h"
#include "scheme/riemann_solver.h"

INLINE bool looks_for_shocks(march_features f) {
  return watches_for_shocks(f.flux) || f.scheme == SCHEME_WENO5;
}

// Forces, and the segments beside a wall, spoil the symmetry between its ghost cells and the gas.
INLINE bool seals_walls(march_features f) {
  return f.has_walls && (is_forced(f) || f.has_side_fluxes);
}
INLINE bool has_closed_faces(march_features f) { return f.has_bodies || seals_walls(f); }

INLINE bool has_flags(march_features f) {
  return looks_for_shocks(f) || f.is_correction || is_forced(f) || has_closed_faces(f) ||
         f.tracers_diffuse;
}

// Between two cells of the cut cells' list, cut_cells/fluxes.h finds the flux.
INLINE cell_flags closure_between(march_features f, cell_flags a, cell_flags b) {
  const cell_flags all = STOPS_GAS | STOPS_ENERGY | STOPS_SHEAR;
  return (may_have(f.has_bodies) && a & b & IS_LISTED ? IS_LISTED | all : 0) |
         (may_have(seals_walls(f)) ? (a | b) & all : 0);
}

INLINE real jump_across(differences d, int n) { return d.behind.value[n] + d.ahead.value[n]; }

// Returns whether any cell is slow.
INLINE bool find_shocks(bool is_mixed, bool looks_for_slow, const march *m, flux_kind flux,
                        const reconstruction *r, lanes sound_speed, flag_lanes flags) {
  const differences u = r->along[0][W_VELOCITY_X], p_x = r->along[0][W_PRESSURE],
                    v = r->along[1][W_VELOCITY_Y], p_y = r->along[1][W_PRESSURE];
  const cell_row *row = r->cells;
  const block inland = m->ctx->patch.inland;
  const bool is_inland = m->j >= inland.j && m->j < inland.j + inland.height;
  const int first = inland.i - m->i + FIRST_LANE,
            last = is_inland ? first + inland.width - 1 : first - 1;
  cell_flags any = 0;
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = primitive_at(&row->values.flow, n);
    const real squared = sound_speed_squared(gas_in_lane(m, is_mixed, row->values.scalars[0], n),
                                             w.pressure, row->specific_volume[n]);
    sound_speed[n] = square_root(squared);
    any |= flags[n] =
        (is_in_shock(w.pressure, jump_across(p_x, n), jump_across(u, n)) ? SHOCK_IN_X : 0) |
        (is_in_shock(w.pressure, jump_across(p_y, n), jump_across(v, n)) ? SHOCK_IN_Y : 0) |
        (looks_for_slow && (int)is_slow(flux, w, squared) & (int)(n >= first) & (int)(n <= last)
             ? IS_SLOW
             : 0);
  }
  return looks_for_slow && in_any_lane(any & IS_SLOW);
}

INLINE void flag_walls(const march *m, flag_lanes flags) {
  uint8_t *const *walls = m->ctx->patch.walls;
  const bool *is_sealed = m->ctx->patch.is_sealed;
  const int nx = m->ctx->patch.grid.nx;
  if (m->j < 0 || m->j >= m->ctx->patch.rows) {
    const uint8_t *wall = m->j < 0 ? walls[BOTTOM] : walls[TOP];
    if (m->j < 0 ? is_sealed[BOTTOM] : is_sealed[TOP])
      EACH_RARE_CELL(m->cells, 0, 0) {
        const int i = m->i + n - FIRST_LANE;
        flags[n] |= i >= 0 && i < nx ? wall[i] : 0;
      }
    return;
  }
  if (is_sealed[LEFT])
    add_flags_at(m->cells, -1 - m->i, &walls[LEFT][m->j], flags);
  if (is_sealed[RIGHT])
    add_flags_at(m->cells, nx - m->i, &walls[RIGHT][m->j], flags);
}

// Returns whether any cell is slow.
VECTOR_ROUTINE bool find_flags(march_view m, march_features f, const reconstruction *r,
                               lanes sound_speed, flag_lanes flags) {
  bool has_slow_cells = false;
  if (looks_for_shocks(f))
    has_slow_cells =
        f.keeps_eddies
            ? WITH_CONSTANT(find_shocks, f.gases, true, m, f.flux, r, sound_speed, flags)
            : WITH_CONSTANT(find_shocks, f.gases, false, m, f.flux, r, sound_speed, flags);
  else
    EACH_CELL(m->cells, 1, 1) { flags[n] = 0; }
  if (f.has_bodies && !m->is_far) {
    const body_mark *map = m->ctx->patch.bodies.map + m->at;
    EACH_CELL(m->cells, 1, 1) { flags[n] |= map[n - FIRST_LANE] != PLAIN_CELL ? IS_LISTED : 0; }
  }
  if (seals_walls(f))
    flag_walls(m, flags);
  if (f.is_correction)
    EACH_RARE_CELL(m->cells, 1, 1) { flags[n] |= mark_at(m, n, 0, 0) ? AT_FAULT : 0; }
  return has_slow_cells;
}

VECTOR_ROUTINE void flatten_faces_at_fault(march_view m, const reconstruction *r) {
  EACH_RARE_CELL(m->cells, 1, 1) {
    EACH_FACE {
      if (is_flat(m, n, face))
        put_primitive(&r->faces[face]->flow, n, primitive_at(&r->cells->values.flow, n));
    }
  }
}

#endif
