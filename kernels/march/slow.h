// The faces of slow cells, by scheme/low_mach.h. A row with none costs only what the rows above it
// might need remembered.
#ifndef FLOWINIT_MARCH_SLOW_H
#define FLOWINIT_MARCH_SLOW_H

#include "march/faces.h"

// What a row's cells give to its north faces.
typedef struct {
  lanes transverse; // half of D
  lanes excess;     // their own part of J_0 - K
} slow_memory;

typedef struct {
  bool has_slow_cells; // on either side of the faces
  const reconstruction *own;
  const cell_row *above;
  const slow_memory *remembered[3]; // of its own row, and of the two below
} slow_rows;

// What D takes from a row, for the faces along an axis.
typedef struct {
  real quarter_aspect; // of a cell whose width is dx
  real curvature;
} row_shape;

INLINE row_shape shape_above(const march *m, march_features f, int axis, int rows) {
  const row_scales own = scales_above(m, rows);
  const row_shape shape = {m->ctx->patch.quarter_aspect[axis].IN_REAL *
                               (axis ? own.length : own.weight),
                           curvature_above(m, f, rows)};
  return shape;
}

// Half of D for those faces, from the other velocity's jump across cell n.
INLINE real half_transverse(const march *m, march_features f, int axis, row_shape row, int n,
                            real jump, real velocity_y) {
  const real scale = row.quarter_aspect * (axis ? m->columns.weight[n] : m->columns.length[n]);
  if (!may_have(f.is_axisymmetric))
    return scale * jump;
  const real spreading = row.curvature * velocity_y;
  return axis ? scale * jump + spreading : scale * fused(4, spreading, jump);
}

// A cell's half slope, if it has one, plus or minus a quarter of its second difference.
INLINE real own_excess(bool is_weno, const reconstruction *r, int axis, real sign, int n) {
  const differences d = r->along[axis][W_VELOCITY_X + axis];
  return fused((real)0.25 * sign, d.ahead.value[n] - d.behind.value[n],
               is_weno ? 0 : r->slopes[axis].value[W_VELOCITY_X + axis][n]);
}

VECTOR_ROUTINE void remember_transverse(march_view m, march_features f, const cell_row *cells,
                                        differences along_x, slow_memory *__restrict to) {
  const row_shape shape = shape_above(m, f, 1, 0);
  EACH_CELL(m->cells, 1, 0) {
    to->transverse[n] = half_transverse(m, f, 1, shape, n, jump_across(along_x, n),
                                        cells->values.flow.value[W_VELOCITY_Y][n]);
  }
}

VECTOR_ROUTINE void remember_excess(march_view m, march_features f,
                                    const reconstruction *__restrict r,
                                    slow_memory *__restrict to) {
  if (f.scheme == SCHEME_WENO5)
    EACH_CELL(m->cells, 1, 0) { to->excess[n] = own_excess(true, r, 1, +1, n); }
  else
    EACH_CELL(m->cells, 1, 0) { to->excess[n] = own_excess(false, r, 1, +1, n); }
}

// Of a row of faces, at the cells -1 to 2 or between 0 and 1.
typedef struct {
  lane_view transverse[4], excess[2], normal_difference;
} slow_stencil;

INLINE void relieve_face(bool is_weno, bool along_y, const march *m, march_features f,
                         const face_row *row, const slow_stencil *s, int n, flux_lanes *fluxes) {
  const primitive left = rotated_state(along_y, primitive_in(&row->behind.states, n)),
                  right = rotated_state(along_y, primitive_in(&row->ahead.states, n));
  const real normal = s->normal_difference.value[n],
             transverse = s->transverse[1].value[n] + s->transverse[2].value[n];
  const real across = (s->transverse[0].value[n] + s->transverse[3].value[n]) - transverse;
  const real rest = fused((real)-0.25, across, s->excess[0].value[n] + s->excess[1].value[n]);
  const real excess =
      is_weno ? weno_excess(left.velocity_x - right.velocity_x, -rest) : rest - normal;
  real *momenta = fluxes->flow.value[MOMENTUM_X + along_y],
       *energies = fluxes->flow.value[TOTAL_ENERGY], momentum = momenta[n], energy = energies[n];
  relieve_flux(f.flux, left, right,
               greater(row->behind.sound_speed.value[n], row->ahead.sound_speed.value[n]),
               (along_y ? m->dt_over_dy : m->dt_over_dx) * excess *
                   twice_solenoidal_share(normal, transverse, 0),
               &momentum, &energy);
  const bool applies = (flags_of_face(row, n) & (IS_SLOW | SHOCK_IN_X | SHOCK_IN_Y)) == IS_SLOW;
  momenta[n] = blended(applies, momentum, momenta[n]);
  energies[n] = blended(applies, energy, energies[n]);
}

INLINE void relieve_east_faces(bool is_weno, const march *m, march_features f, const face_row *row,
                               const slow_rows *slow, flux_lanes *fluxes) {
  const reconstruction *r = slow->own;
  const differences v = r->along[1][W_VELOCITY_Y];
  const row_shape shape = shape_above(m, f, 0, 0);
  const real *velocity_y = r->cells->values.flow.value[W_VELOCITY_Y];
  lanes work[3];
  real *east = work[0], *west = work[1], *transverse = work[2];
  EACH_PART(m->cells, row->behind.flags, row->ahead.flags, IS_SLOW) {
    EACH_CELL_OF(part, 1, 2) {
      transverse[n] = half_transverse(m, f, 0, shape, n, jump_across(v, n), velocity_y[n]);
    }
    EACH_CELL_OF(part, 0, 1) {
      east[n] = own_excess(is_weno, r, 0, +1, n);
      west[n] = own_excess(is_weno, r, 0, -1, n);
    }
    const slow_stencil s = {{view_of(transverse, -1), view_of(transverse, 0),
                             view_of(transverse, 1), view_of(transverse, 2)},
                            {view_of(east, 0), view_of(west, +1)},
                            r->along[0][W_VELOCITY_X].ahead};
    EACH_CELL_OF(part, 0, 0) { relieve_face(is_weno, false, m, f, row, &s, n, fluxes); }
  }
}

INLINE void relieve_south_faces(bool is_weno, const march *m, march_features f, const face_row *row,
                                const slow_rows *slow, flux_lanes *fluxes) {
  const reconstruction *r = slow->own;
  const row_shape shape = shape_above(m, f, 1, 1);
  const real *u = slow->above->values.flow.value[W_VELOCITY_X],
             *velocity_y = slow->above->values.flow.value[W_VELOCITY_Y];
  const lane_view west = view_of(u, -1), east = view_of(u, +1);
  lanes above, south;
  EACH_PART(m->cells, row->behind.flags, row->ahead.flags, IS_SLOW) {
    EACH_CELL_OF(part, 0, 0) {
      above[n] = half_transverse(m, f, 1, shape, n, (u[n] - west.value[n]) + (east.value[n] - u[n]),
                                 velocity_y[n]);
      south[n] = own_excess(is_weno, r, 1, -1, n);
    }
    const slow_stencil s = {{view_of(slow->remembered[2]->transverse, 0),
                             view_of(slow->remembered[1]->transverse, 0),
                             view_of(slow->remembered[0]->transverse, 0), view_of(above, 0)},
                            {view_of(slow->remembered[1]->excess, 0), view_of(south, 0)},
                            r->along[1][W_VELOCITY_Y].behind};
    EACH_CELL_OF(part, 0, 0) { relieve_face(is_weno, true, m, f, row, &s, n, fluxes); }
  }
}

VECTOR_ROUTINE void relieve_slow_faces(march_view m, march_features f,
                                       const face_row *__restrict row,
                                       const slow_rows *__restrict slow,
                                       flux_lanes *__restrict fluxes) {
  if (row->along_y)
    WITH_CONSTANT(relieve_south_faces, f.scheme == SCHEME_WENO5, m, f, row, slow, fluxes);
  else
    WITH_CONSTANT(relieve_east_faces, f.scheme == SCHEME_WENO5, m, f, row, slow, fluxes);
}

#endif
