// A row's faces by scheme/muscl_hancock.h.
#ifndef FLOWINIT_MARCH_MUSCL_H
#define FLOWINIT_MARCH_MUSCL_H

#include "march/diffusion.h"
#include "march/sources.h"
#include "march/stratified.h"
#include "scheme/muscl_hancock.h"

typedef struct {
  state_lanes slopes[2], sources;
} muscl_work;

INLINE void clear_increments(strip cells, int reach, state_lanes *increments) {
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    EACH_CELL(cells, reach, reach) { increments->value[v][n] = NOTHING; }
  }
}

INLINE void to_predictor_sources(bool is_mixed, const march *m, const cell_row *row,
                                 state_lanes *sources) {
  EACH_CELL(m->cells, 1, 1) {
    put_primitive(sources, n,
                  predictor_source_of(gas_in_lane(m, is_mixed, row->values.scalars[0], n),
                                      primitive_at(&row->values.flow, n), row->specific_volume[n],
                                      conserved_at(sources, n)));
  }
}

INLINE void add_spreading(bool is_mixed, const march *m, real curvature, const cell_row *row,
                          state_lanes *sources) {
  const real dt_over_dy = dt_over_height(m, 0);
  EACH_CELL(m->cells, 1, 1) {
    put_primitive(sources, n,
                  spread_about_axis(gas_in_lane(m, is_mixed, row->values.scalars[0], n),
                                    primitive_at(&row->values.flow, n), curvature, dt_over_dy,
                                    primitive_at(sources, n)));
  }
}

// Gravity's source cancels that of the hydrostatic slope, which it also puts back.
INLINE void add_weight(int axis, const march *m, const cell_row *row, muscl_work *w) {
  const real dt_over_dy = dt_over_height(m, 0);
  EACH_CELL(m->cells, 1, 1) {
    w->slopes[axis].value[W_PRESSURE][n] += row->hydrostatic[axis][n];
    w->sources.value[W_VELOCITY_X + axis][n] += (axis ? dt_over_dy : dt_over_width(m, n)) *
                                                row->specific_volume[n] * row->hydrostatic[axis][n];
  }
}

VECTOR_ROUTINE void find_predictor_sources(march_view m, march_features f, const cell_row *row,
                                           diffusion at_start, const mixed_lanes *sourced,
                                           muscl_work *w) {
  clear_increments(m->cells, 1, &w->sources);
  if (f.viscosity)
    add_viscous_increments(m, f, at_start, &w->sources);
  UNROLL for (int v = 0; v < STATE_SIZE; v++) {
    if (is_sourced(f.sourced, v))
      EACH_CELL(m->cells, 1, 1) { w->sources.value[v][n] += sourced->flow.value[v][n]; }
  }
  if (f.viscosity || f.sourced)
    WITH_CONSTANT(to_predictor_sources, f.gases, m, row, &w->sources);
  if (f.is_axisymmetric)
    WITH_CONSTANT(add_spreading, f.gases, m, curvature_above(m, f, 0), row, &w->sources);
  if (f.gravity) {
    add_weight(0, m, row, w);
    add_weight(1, m, row, w);
  }
}

INLINE void predict_cells(bool is_local, bool is_mixed, bool has_predictor_source,
                          bool keeps_centres, const march *m, const reconstruction *r,
                          const muscl_work *w, const real *factors) {
  const cell_row *row = r->cells;
  state_lanes *west = &r->faces[LEFT]->flow, *east = &r->faces[RIGHT]->flow,
              *south = &r->faces[BOTTOM]->flow, *north = &r->faces[TOP]->flow,
              *centres = &r->centres->flow;
  const real dt_over_dy = dt_over_height(m, 0);
  EACH_CELL(m->cells, 1, 1) {
    const real factor = is_local ? factors[n] : 1;
    const primitive given = primitive_at(has_predictor_source ? &w->sources : &w->slopes[0], n),
                    source = {factor * given.density, factor * given.velocity_x,
                              factor * given.velocity_y, factor * given.pressure};
    const faces f = predict_faces(
        gas_in_lane(m, is_mixed, row->values.scalars[0], n), primitive_at(&row->values.flow, n),
        row->specific_volume[n], primitive_at(&w->slopes[0], n), primitive_at(&w->slopes[1], n),
        factor * dt_over_width(m, n), factor * dt_over_dy, has_predictor_source ? &source : NULL);
    put_primitive(west, n, f.west);
    put_primitive(east, n, f.east);
    put_primitive(south, n, f.south);
    put_primitive(north, n, f.north);
    if (keeps_centres)
      put_primitive(centres, n, f.centre);
  }
}

INLINE void predict_common_step(bool is_mixed, bool has_predictor_source, bool keeps_centres,
                                const march *m, const reconstruction *r, const muscl_work *w) {
  predict_cells(false, is_mixed, has_predictor_source, keeps_centres, m, r, w, NULL);
}

// `sourced` holds the increments from the sources.
VECTOR_ROUTINE void predict_row(march_view m, march_features f, const reconstruction *r,
                                diffusion at_start, const mixed_lanes *sourced,
                                const lanes step_factors, muscl_work *w) {
  limit_slopes(f.limiter, m->cells, r->along[0], STATE_SIZE, w->slopes[0].value);
  limit_slopes(f.limiter, m->cells, r->along[1], STATE_SIZE, w->slopes[1].value);
  if (f.gravity) {
    stratify_edge_cells(m, f, r, 0, w->slopes[0].value[W_DENSITY]);
    stratify_edge_cells(m, f, r, 1, w->slopes[1].value[W_DENSITY]);
  }
  if (is_forced(f) || f.has_local_steps) {
    find_predictor_sources(m, f, r->cells, at_start, sourced, w);
    if (f.has_local_steps)
      predict_cells(true, false, true, true, m, r, w, step_factors);
    else if (IS_GPU || f.is_axisymmetric || has_diffusion(f))
      WITH_CONSTANT(predict_common_step, f.gases, true, true, m, r, w);
    else
      WITH_CONSTANT(predict_common_step, f.gases, true, false, m, r, w);
  } else {
    WITH_CONSTANT(predict_common_step, f.gases, false, false, m, r, w);
  }
}

#endif
