// A row of faces, and the fluxes through it.
#ifndef FLOWINIT_MARCH_FACES_H
#define FLOWINIT_MARCH_FACES_H

#include "march/flags.h"

// One side of a row of faces: the states there, and something about the cells behind them.
typedef struct {
  state_view states;
  lane_view energy_per_pressure; // only with several gases
  lane_view sound_speed;         // only for a flux that watches for shocks
  flag_view flags;               // only if the march has any
  const mixed_lanes *faces;
  const cell_row *cells;
  int shift;
} face_side;

// Lane n is the face between behind's n and ahead's n. Along x, that is each cell's east face.
typedef struct {
  bool along_y;
  face_side behind, ahead;
} face_row;

INLINE primitive state_behind(const face_row *row, int n) {
  return rotated_state(row->along_y, primitive_in(&row->behind.states, n));
}

INLINE primitive state_ahead(const face_row *row, int n) {
  return rotated_state(row->along_y, primitive_in(&row->ahead.states, n));
}

INLINE cell_flags flags_of_face(const face_row *row, int n) {
  return row->behind.flags.value[n] | row->ahead.flags.value[n];
}

typedef struct {
  state_lanes flow;
  lanes from_left, from_right;        // only if the gas carries anything
  lanes volume, scalars[MAX_SCALARS]; // the former only with several gases
} flux_lanes;

#endif
