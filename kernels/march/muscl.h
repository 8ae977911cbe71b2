// One step of physics/muscl_hancock.h, in one sweep through memory.
//
// Each round reads the row above, predicts the faces of its own row, and so completes the fluxes
// round the row below, which it updates.
#ifndef FLOWINIT_MUSCL_H
#define FLOWINIT_MUSCL_H

#include "carried.h"
#include "physics/muscl_hancock.h"

// A strip's first rounds lack the later stages, since the rows that those need are still to come.
typedef enum { READING, DIFFERENCING, PREDICTING, FINDING_FLUXES, UPDATING } march_stage;
enum { FIRST_MARCHED_ROW = -MUSCL_GHOST_DEPTH - 1 }; // from the strip's own first

// What a round leaves for the next.
typedef struct {
  // Of the row that it read.
  state_lanes states, rise; // from the row below
  lanes specific_volume, molar_volume;
  // Of the row that it predicted.
  state_lanes north;
  flux_lanes east_fluxes, south_fluxes;
  lanes east_volume, south_volume;
  lanes sound_speed;
  flag_lanes flags;
  // Of the row that the next will read. A GPU needs that long to load it.
  state_view fetched;
  carried_memory carried[MAX_CARRIED];
} row_memory;

// What a round needs only for itself.
typedef struct {
  state_lanes run, slopes_x, slopes_y, west, east, south;
  differences along_x[STATE_SIZE], along_y[STATE_SIZE];
  carried_work carried[MAX_CARRIED];
} row_work;

MARCH state_lanes *states_on(int face, row_memory *next, row_work *w) {
  return face == LEFT     ? &w->west
         : face == RIGHT  ? &w->east
         : face == BOTTOM ? &w->south
                          : &next->north;
}

MARCH void fetch_row(const march *m, march_features f, ptrdiff_t at, row_memory *to) {
  to->fetched = fetch_conserved(m->planes, at);
  fetch_carried(m, f, at, to->carried);
}

MARCH void read_row(bool is_mixed, const march *m, const row_memory *old, row_memory *to) {
  const state_view fetched = old->fetched;
  const lane_view energy_per_pressure = is_mixed ? old->carried[0].fetched : fetched.of[0];
  EACH_CELL(m->cells, 2, 2) {
    const conserved u = conserved_in(&fetched, n);
    to->specific_volume[n] = reciprocal(u.density);
    put_primitive(&to->states, n,
                  to_primitive(gas_in_lane(m, is_mixed, energy_per_pressure.value, n), u,
                               to->specific_volume[n]));
  }
}

MARCH void find_rises(const march *m, march_features f, const row_memory *old, row_memory *next) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    subtract_rows(m->cells, next->states.value[v], old->states.value[v], next->rise.value[v]);
  }
  EACH_CARRIED(f, 0, f.carried) {
    subtract_rows(m->cells, next->carried[k].value, old->carried[k].value, next->carried[k].rise);
  }
}

MARCH void find_slopes(const march *m, march_features f, const row_memory *old,
                       const row_memory *next, row_work *w) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    w->along_x[v] = differences_along_x(m->cells, old->states.value[v], w->run.value[v]);
    w->along_y[v] = differences_along_y(old->rise.value[v], next->rise.value[v]);
  }
  limit_slopes(f.limiter, m->cells, w->along_x, STATE_SIZE, w->slopes_x.value);
  limit_slopes(f.limiter, m->cells, w->along_y, STATE_SIZE, w->slopes_y.value);
}

MARCH real jump_across(differences d, int n) { return d.behind.value[n] + d.ahead.value[n]; }

MARCH void find_shocks(bool is_mixed, const march *m, const row_memory *old, row_memory *next,
                       const row_work *w) {
  const differences u = w->along_x[1], p_x = w->along_x[3], v = w->along_y[2], p_y = w->along_y[3];
  EACH_CELL(m->cells, 1, 1) {
    const real pressure = old->states.value[3][n];
    next->sound_speed[n] = square_root(sound_speed_squared(
        gas_in_lane(m, is_mixed, old->carried[0].value, n), pressure, old->specific_volume[n]));
    next->flags[n] =
        (is_in_shock(pressure, jump_across(p_x, n), jump_across(u, n)) ? SHOCK_IN_X : 0) |
        (is_in_shock(pressure, jump_across(p_y, n), jump_across(v, n)) ? SHOCK_IN_Y : 0);
  }
}

MARCH void predict_row(bool is_mixed, const march *m, const row_memory *old, row_memory *next,
                       row_work *w) {
  EACH_CELL(m->cells, 1, 1) {
    const faces f = predict_faces(gas_in_lane(m, is_mixed, old->carried[0].value, n),
                                  primitive_at(&old->states, n), old->specific_volume[n],
                                  primitive_at(&w->slopes_x, n), primitive_at(&w->slopes_y, n),
                                  m->dt_over_dx, m->dt_over_dy);
    put_primitive(&w->west, n, f.west);
    put_primitive(&w->east, n, f.east);
    put_primitive(&w->south, n, f.south);
    put_primitive(&next->north, n, f.north);
  }
}

MARCH void flatten_faces_at_fault(const march *m, march_features f, const row_memory *old,
                                  row_memory *next, row_work *w) {
  EACH_RARE_CELL(m->cells, 1, 1) {
    next->flags[n] =
        (watches_for_shocks(f.flux) ? next->flags[n] : 0) | (mark_at(m, n, 0, 0) ? AT_FAULT : 0);
    EACH_FACE {
      if (is_flat(m, n, face))
        put_primitive(states_on(face, next, w), n, primitive_at(&old->states, n));
    }
  }
}

MARCH void predict_carried(const march *m, march_features f, const row_memory *old,
                           row_memory *next, row_work *w) {
  const carried_row row = {
      old->carried,
      next->carried,
      w->carried,
      &old->states,
      {w->west.value[0], w->east.value[0], w->south.value[0], next->north.value[0]}};
  if (f.gases)
    predict_gases(m, f, &row, old->molar_volume);
  if (f.carried > f.gases)
    predict_tracers(m, f, &row, old->specific_volume);
}

MARCH face_side side_of_faces(march_features f, const state_lanes *states,
                              const lanes energy_per_pressure, const row_memory *row, int shift) {
  face_side one = {view_of_states(states, shift)};
  if (f.gases)
    one.energy_per_pressure = view_of(energy_per_pressure, shift);
  if (watches_for_shocks(f.flux))
    one.sound_speed = view_of(row->sound_speed, shift);
  if (watches_for_shocks(f.flux) || f.repairs)
    one.flags = view_of_flags(row->flags, shift);
  return one;
}

MARCH void find_south_fluxes(const march *m, march_features f, const row_memory *old,
                             row_memory *next, const row_work *w) {
  const face_row row = {true, side_of_faces(f, &old->north, old->carried[0].north, old, 0),
                        side_of_faces(f, &w->south, w->carried[0].faces[BOTTOM], next, 0)};
  find_fluxes(m, f, &row, &next->south_fluxes);
  EACH_CARRIED(f, 0, f.carried) {
    carry(m->cells, &next->south_fluxes, view_of(old->carried[k].north, 0),
          view_of(w->carried[k].faces[BOTTOM], 0), next->carried[k].south_flux);
  }
  if (f.gases)
    add_volumes(m->cells, &next->south_fluxes, next->south_volume);
}

MARCH void find_east_fluxes(const march *m, march_features f, row_memory *next, const row_work *w) {
  const face_row row = {false, side_of_faces(f, &w->east, w->carried[0].faces[RIGHT], next, 0),
                        side_of_faces(f, &w->west, w->carried[0].faces[LEFT], next, +1)};
  find_fluxes(m, f, &row, &next->east_fluxes);
  EACH_CARRIED(f, 0, f.carried) {
    carry(m->cells, &next->east_fluxes, view_of(w->carried[k].faces[RIGHT], 0),
          k == 0 && f.gases ? row.ahead.energy_per_pressure
                            : view_of(w->carried[k].faces[LEFT], +1),
          next->carried[k].east_flux);
  }
  if (f.gases)
    add_volumes(m->cells, &next->east_fluxes, next->east_volume);
}

// `cells` are those of the row below, which are cheaper from the cache than kept in registers.
MARCH void update_row(bool is_mixed, const march *m, march_features f, state_view cells,
                      const row_memory *old, const row_memory *next, lanes fastest) {
  fluxes_round volumes = {0};
  lanes energy_per_pressure;
  if (is_mixed)
    volumes = round_cells(old->east_volume, old->south_volume, next->south_volume);
  update_carried(m, f, old->carried, next->carried, &volumes, energy_per_pressure);

  const state_view west_fluxes = view_of_states(&old->east_fluxes.flow, -1);
  lane_target results[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    results[v] = target_at(value_at(m->planes, STATE_SIZE + v, m->at - m->stride));
  }
  EACH_CELL(m->cells, 0, 0) {
    const conserved u =
        advanced(conserved_in(&cells, n),
                 outflow(conserved_at(&old->east_fluxes.flow, n), conserved_in(&west_fluxes, n)),
                 outflow(conserved_at(&next->south_fluxes.flow, n),
                         conserved_at(&old->south_fluxes.flow, n)));
    results[DENSITY].value[n] = u.density;
    results[MOMENTUM_X].value[n] = u.momentum_x;
    results[MOMENTUM_Y].value[n] = u.momentum_y;
    results[TOTAL_ENERGY].value[n] = u.energy;
    fastest[n] =
        greater(fastest[n], is_own(m->cells, n)
                                ? signal_speed(gas_in_lane(m, is_mixed, energy_per_pressure, n), u)
                                : 0);
  }
  UNROLL for (int v = 0; v < STATE_SIZE; v++) { flush(m->cells, &results[v]); }
}

// Before the first round, whose row is FIRST_MARCHED_ROW.
MARCH void start_march(const march *m, march_features f, row_memory *first, lanes fastest) {
  fetch_row(m, f, m->at + m->stride, first);
  EACH_CELL(m->cells, 0, 0) { fastest[n] = 0; }
}

// One round, up to and including `stage`. The last is that of the row above the strip.
MARCH void march_row(march *m, march_features f, march_stage stage, bool is_last,
                     const row_memory *old, row_memory *next, row_work *w, lanes fastest) {
  WITH_CONSTANT(read_row, f.gases, m, old, next);
  read_carried(m, f, old->carried, next->specific_volume, next->states.value[0], next->molar_volume,
               next->carried);
  if (!is_last)
    fetch_row(m, f, m->at + 2 * m->stride, next);
  state_view below = {0};
  if (stage >= UPDATING)
    below = fetch_conserved(m->planes, m->at - m->stride);
  if (stage >= DIFFERENCING)
    find_rises(m, f, old, next);
  if (stage >= PREDICTING) {
    find_slopes(m, f, old, next, w);
    if (watches_for_shocks(f.flux))
      WITH_CONSTANT(find_shocks, f.gases, m, old, next, w);
    WITH_CONSTANT(predict_row, f.gases, m, old, next, w);
    if (f.repairs)
      flatten_faces_at_fault(m, f, old, next, w);
    predict_carried(m, f, old, next, w);
  }
  if (stage >= FINDING_FLUXES)
    find_south_fluxes(m, f, old, next, w);
  if (stage >= UPDATING)
    WITH_CONSTANT(update_row, f.gases, m, f, below, old, next, fastest);
  if (stage >= FINDING_FLUXES && !is_last)
    find_east_fluxes(m, f, next, w);
  m->at += m->stride;
}

MARCH march_stage stage_of_round(int round) {
  return round < UPDATING ? (march_stage)round : UPDATING;
}
MARCH int rounds_for(int height) { return height + UPDATING; }

#endif
