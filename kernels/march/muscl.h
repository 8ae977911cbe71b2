// One step of physics/muscl_hancock.h, in one sweep through memory.
//
// Each round reads the row above, predicts the faces of its own row, and so completes the fluxes
// round the row below, which it updates.
#ifndef FLOWINIT_MUSCL_H
#define FLOWINIT_MUSCL_H

#include "fluxes.h"
#include "physics/muscl_hancock.h"
#include "slopes.h"

// A strip's first rounds lack the later stages, since the rows that those need are still to come.
typedef enum { READING, DIFFERENCING, PREDICTING, FINDING_FLUXES, UPDATING } march_stage;
enum { FIRST_MARCHED_ROW = -MUSCL_GHOST_DEPTH - 1 }; // from the strip's own first

// What a round leaves for the next.
typedef struct {
  // Of the row that it read.
  state_lanes states, rise; // from the row below
  lanes specific_volume;
  // Of the row that it predicted.
  state_lanes north, east_fluxes, south_fluxes;
  lanes sound_speed;
  flag_lanes flags;
  // Of the row that the next will read. A GPU needs that long to load it.
  state_view fetched;
} row_memory;

// What a round needs only for itself.
typedef struct {
  state_lanes run, slopes_x, slopes_y, west, east, south;
  differences along_x[STATE_SIZE], along_y[STATE_SIZE];
} row_work;

MARCH void read_row(const march *m, state_view fetched, row_memory *to) {
  EACH_CELL(m->cells, 2, 2) {
    const conserved u = conserved_in(&fetched, n);
    to->specific_volume[n] = reciprocal(u.density);
    put_primitive(&to->states, n, to_primitive(m->gas, u, to->specific_volume[n]));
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

MARCH void find_shocks(const march *m, const row_memory *old, row_memory *next, const row_work *w) {
  const differences u = w->along_x[1], p_x = w->along_x[3], v = w->along_y[2], p_y = w->along_y[3];
  EACH_CELL(m->cells, 1, 1) {
    const real pressure = old->states.value[3][n];
    next->sound_speed[n] =
        square_root(sound_speed_squared(m->gas, pressure, old->specific_volume[n]));
    next->flags[n] =
        (is_in_shock(pressure, jump_across(p_x, n), jump_across(u, n)) ? SHOCK_IN_X : 0) |
        (is_in_shock(pressure, jump_across(p_y, n), jump_across(v, n)) ? SHOCK_IN_Y : 0);
  }
}

MARCH void predict_row(const march *m, const row_memory *old, row_memory *next, row_work *w) {
  EACH_CELL(m->cells, 1, 1) {
    const faces f = predict_faces(m->gas, primitive_at(&old->states, n), old->specific_volume[n],
                                  primitive_at(&w->slopes_x, n), primitive_at(&w->slopes_y, n),
                                  m->dt_over_dx, m->dt_over_dy);
    put_primitive(&w->west, n, f.west);
    put_primitive(&w->east, n, f.east);
    put_primitive(&w->south, n, f.south);
    put_primitive(&next->north, n, f.north);
  }
}

// Both cells show their own states on a face of a cell at fault.
MARCH void flatten_faces_at_fault(const march *m, march_features f, const row_memory *old,
                                  row_memory *next, row_work *w) {
  EACH_RARE_CELL(m->cells, 1, 1) {
    const cell_mark own = mark_at(m, n, 0, 0);
    const primitive state = primitive_at(&old->states, n);
    next->flags[n] = (watches_for_shocks(f.flux) ? next->flags[n] : 0) | (own ? AT_FAULT : 0);
    if (own | mark_at(m, n, -1, 0))
      put_primitive(&w->west, n, state);
    if (own | mark_at(m, n, +1, 0))
      put_primitive(&w->east, n, state);
    if (own | mark_at(m, n, 0, -1))
      put_primitive(&w->south, n, state);
    if (own | mark_at(m, n, 0, +1))
      put_primitive(&next->north, n, state);
  }
}

MARCH face_side side_of_faces(march_features f, const state_lanes *states, const row_memory *row,
                              int shift) {
  face_side one = {view_of_states(states, shift)};
  if (watches_for_shocks(f.flux))
    one.sound_speed = view_of(row->sound_speed, shift);
  if (watches_for_shocks(f.flux) || f.repairs)
    one.flags = view_of_flags(row->flags, shift);
  return one;
}

// `cells` are those of the row below, which are cheaper from the cache than kept in registers.
MARCH void update_row(const march *m, state_view cells, const row_memory *old,
                      const row_memory *next, lanes fastest) {
  const state_view west_fluxes = view_of_states(&old->east_fluxes, -1);
  lane_target results[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    results[v] = target_at(value_at(m->planes, STATE_SIZE + v, m->at - m->stride));
  }
  EACH_CELL(m->cells, 0, 0) {
    const conserved u = advanced(
        conserved_in(&cells, n),
        outflow(conserved_at(&old->east_fluxes, n), conserved_in(&west_fluxes, n)),
        outflow(conserved_at(&next->south_fluxes, n), conserved_at(&old->south_fluxes, n)));
    results[DENSITY].value[n] = u.density;
    results[MOMENTUM_X].value[n] = u.momentum_x;
    results[MOMENTUM_Y].value[n] = u.momentum_y;
    results[TOTAL_ENERGY].value[n] = u.energy;
    fastest[n] = greater(fastest[n], is_own(m->cells, n) ? signal_speed(m->gas, u) : 0);
  }
  UNROLL for (int v = 0; v < STATE_SIZE; v++) { flush(m->cells, &results[v]); }
}

// Before the first round, whose row is FIRST_MARCHED_ROW.
MARCH void start_march(const march *m, row_memory *first, lanes fastest) {
  first->fetched = fetch_conserved(m->planes, m->at + m->stride);
  EACH_CELL(m->cells, 0, 0) { fastest[n] = 0; }
}

// One round, up to and including `stage`. The last is that of the row above the strip.
MARCH void march_row(march *m, march_features f, march_stage stage, bool is_last,
                     const row_memory *old, row_memory *next, row_work *w, lanes fastest) {
  read_row(m, old->fetched, next);
  if (!is_last)
    next->fetched = fetch_conserved(m->planes, m->at + 2 * m->stride);
  state_view below = {0};
  if (stage >= UPDATING)
    below = fetch_conserved(m->planes, m->at - m->stride);
  if (stage >= DIFFERENCING)
    UNROLL for (int v = 0; v < STATE_SIZE; v++) {
      subtract_rows(m->cells, next->states.value[v], old->states.value[v], next->rise.value[v]);
    }
  if (stage >= PREDICTING) {
    find_slopes(m, f, old, next, w);
    if (watches_for_shocks(f.flux))
      find_shocks(m, old, next, w);
    predict_row(m, old, next, w);
    if (f.repairs)
      flatten_faces_at_fault(m, f, old, next, w);
  }
  if (stage >= FINDING_FLUXES) {
    const face_row south = {true, side_of_faces(f, &old->north, old, 0),
                            side_of_faces(f, &w->south, next, 0)};
    find_fluxes(m, f, &south, &next->south_fluxes);
  }
  if (stage >= UPDATING)
    update_row(m, below, old, next, fastest);
  if (stage >= FINDING_FLUXES && !is_last) {
    const face_row east = {false, side_of_faces(f, &w->east, next, 0),
                           side_of_faces(f, &w->west, next, +1)};
    find_fluxes(m, f, &east, &next->east_fluxes);
  }
  m->at += m->stride;
}

MARCH march_stage stage_of_round(int round) {
  return round < UPDATING ? (march_stage)round : UPDATING;
}
MARCH int rounds_for(int height) { return height + UPDATING; }

#endif
