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
  const int order[STATE_SIZE] = {W_DENSITY, W_VELOCITY_X + axis, W_VELOCITY_Y - axis, W_PRESSURE};
  differences d[STATE_SIZE];
  const real *own[STATE_SIZE], *volume = molar_volumes_of(f, row);
  real *behind[STATE_SIZE], *ahead[STATE_SIZE];
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    d[v] = r->along[axis][order[v]];
    own[v] = row->values.flow.value[order[v]];
    behind[v] = r->faces[2 * axis]->flow.value[order[v]];
    ahead[v] = r->faces[2 * axis + 1]->flow.value[order[v]];
  }
  lanes hydrostatic;
  if (f.gravity)
    EACH_CELL(m->cells, 1, 1) { hydrostatic[n] = row->hydrostatic[axis][n]; }
  else
    EACH_CELL(m->cells, 1, 1) { hydrostatic[n] = NOTHING; }
  EACH_CELL(m->cells, 1, 1) {
    const primitive w = {own[W_DENSITY][n], own[W_VELOCITY_X][n], own[W_VELOCITY_Y][n],
                         own[W_PRESSURE][n]};
    const five_states five = {five_in(&d[W_DENSITY], n), five_in(&d[W_VELOCITY_X], n),
                              five_in(&d[W_VELOCITY_Y], n), five_in(&d[W_PRESSURE], n)};
    const face_pair pair =
        weno_faces(gas_in_lane(m, is_mixed, row->values.scalars[0], n), w, volume[n],
                   sound_speed[n], row->specific_volume[n], hydrostatic[n], five);
    behind[W_DENSITY][n] = pair.behind.density;
    behind[W_VELOCITY_X][n] = pair.behind.velocity_x;
    behind[W_VELOCITY_Y][n] = pair.behind.velocity_y;
    behind[W_PRESSURE][n] = pair.behind.pressure;
    ahead[W_DENSITY][n] = pair.ahead.density;
    ahead[W_VELOCITY_X][n] = pair.ahead.velocity_x;
    ahead[W_VELOCITY_Y][n] = pair.ahead.velocity_y;
    ahead[W_PRESSURE][n] = pair.ahead.pressure;
  }
}

VECTOR_ROUTINE void interpolate_row(march_view m, march_features f, const reconstruction *r,
                                    int axis, const lanes sound_speed) {
  WITH_CONSTANT(interpolate_cells, f.gases, m, f, r, axis, sound_speed);
}

#endif
