// A row's faces by scheme/weno.h.
#ifndef FLOWINIT_MARCH_WENO_H
#define FLOWINIT_MARCH_WENO_H

#include "march/slopes.h"
#include "scheme/riemann_solver.h"
#include "scheme/weno.h"

INLINE five_cells five_in(const differences *d, int n) {
  const five_cells five = {d->far_behind.value[n], d->behind.value[n], d->ahead.value[n],
                           d->far_ahead.value[n]};
  return five;
}

// One loop serves both axes, with the velocities' lanes exchanged.
INLINE void interpolate_cells(bool is_mixed, const march *m, march_features f,
                              const reconstruction *r, int axis, const lanes sound_speed) {
  const cell_row *row = r->cells;
  const int order[STATE_SIZE] = {0, 1 + axis, 2 - axis, 3};
  differences d[STATE_SIZE];
  const real *own[STATE_SIZE], *volume = molar_volumes_of(f, row);
  real *behind[STATE_SIZE], *ahead[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    d[v] = r->along[axis][order[v]];
    own[v] = row->values.flow.value[order[v]];
    behind[v] = r->faces[2 * axis]->flow.value[order[v]];
    ahead[v] = r->faces[2 * axis + 1]->flow.value[order[v]];
  }
  lanes lift;
  if (f.gravity)
    EACH_CELL(m->cells, 1, 1) { lift[n] = row->lift[axis][n]; }
  else
    EACH_CELL(m->cells, 1, 1) { lift[n] = NOTHING; }
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = {own[0][n], own[1][n], own[2][n], own[3][n]};
    const five_states five = {five_in(&d[0], n), five_in(&d[1], n), five_in(&d[2], n),
                              five_in(&d[3], n)};
    const face_pair pair =
        weno_faces(gas_in_lane(m, is_mixed, row->values.carried[0], n), w, volume[n],
                   sound_speed[n], row->specific_volume[n], lift[n], five);
    behind[0][n] = pair.behind.density;
    behind[1][n] = pair.behind.velocity_x;
    behind[2][n] = pair.behind.velocity_y;
    behind[3][n] = pair.behind.pressure;
    ahead[0][n] = pair.ahead.density;
    ahead[1][n] = pair.ahead.velocity_x;
    ahead[2][n] = pair.ahead.velocity_y;
    ahead[3][n] = pair.ahead.pressure;
  }
}

VECTOR_ROUTINE void interpolate_row(march_view m, march_features f, const reconstruction *r,
                                    int axis, const lanes sound_speed) {
  WITH_CONSTANT(interpolate_cells, f.gases, m, f, r, axis, sound_speed);
}

#endif
