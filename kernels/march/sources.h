// A row's sources, by scheme/sources.h.
#ifndef FLOWINIT_MARCH_SOURCES_H
#define FLOWINIT_MARCH_SOURCES_H

#include "march/flags.h"
#include "scheme/sources.h"

// A row's conserved variables, wherever they are held.
typedef struct {
  lane_view of[CONSERVED_VALUES];
} conserved_view;

#define EACH_VALUE_OF(f) UNROLL for (int v = 0; v < STATE_SIZE + (f).scalars; v++)
#define EACH_SOURCED(f) EACH_VALUE_OF(f) if (is_sourced((f).sourced, v))
#define LANES_OF(row, v)                                                                           \
  ((v) < STATE_SIZE ? (row)->flow.value[(v) % STATE_SIZE]                                          \
                    : (row)->scalars[((v) + MAX_SCALARS - STATE_SIZE) % MAX_SCALARS])

INLINE void fetch_values(march_features f, const planes *p, ptrdiff_t at, conserved_view *view) {
  EACH_VALUE_OF(f) { view->of[v] = fetch(value_at(p, conserved_field(v), at)); }
}

INLINE void view_values(march_features f, const mixed_lanes *row, conserved_view *view) {
  EACH_VALUE_OF(f) { view->of[v] = view_of(LANES_OF(row, v), 0); }
}

// `rows` is how far these cells lie above the row being worked on. Unless `stiffest` is NULL, those
// of the grid that are not listed raise it to their grades.
INLINE void evaluate_sources(const march *m, march_features f, int rows, int reach,
                             const conserved_view *u, const conserved_view *available,
                             const flag_lanes flags, mixed_lanes *increments,
                             cell_flags *stiffest) {
  lanes stiffness;
  routine_cells cells = {{0}, {0}, m->at + rows * m->stride - FIRST_LANE, m->dt, stiffest != NULL};
  EACH_VALUE_OF(f) {
    cells.inputs[v] = u->of[v].value;
    cells.inputs[AVAILABLE + v] = available->of[v].value;
    cells.outputs[v] = LANES_OF(increments, v);
  }
  cells.outputs[STIFFNESS] = stiffness;
  const span all = lanes_of(m->cells, reach);
  run_routine(m->ctx, SOURCE_ROUTINE, &cells, all.first, all.count);
  const cell_flags in_grid = rows < 0 || (unsigned)m->j < (unsigned)m->ctx->patch.rows ? ~0 : 0;
  if (stiffest)
    EACH_CELL(m->cells, 0, 0) {
      const cell_flags grade = grade_of(stiffness[n]) & in_grid &
                               (may_have(f.has_bodies) && flags[n] & IS_LISTED ? 0 : ~0);
      stiffest[n] = grade > stiffest[n] ? grade : stiffest[n];
    }
}

INLINE void find_conserved_flow(bool is_mixed, const march *m, march_features f,
                                const cell_row *row, state_lanes *u) {
  const real *density = densities_of(f, row);
  EACH_CELL(m->cells, 1, 1) {
    primitive w = primitive_at(&row->values.flow, n);
    w.density = density[n];
    put_conserved(u, n, to_conserved(gas_in_lane(m, is_mixed, row->values.scalars[0], n), w));
  }
}

// dt S(U) in the row being worked on, for MUSCL-Hancock. It finds U again from W, since a GPU would
// wait for a load.
VECTOR_ROUTINE void find_starting_sources(march_view m, march_features f, const cell_row *row,
                                          const flag_lanes flags, mixed_lanes *increments,
                                          flag_lanes stiffest) {
  mixed_lanes state;
  conserved_view u;
  WITH_CONSTANT(find_conserved_flow, f.gases, m, f, row, &state.flow);
  EACH_SCALAR(f, 0, f.scalars) {
    const real *own = row->values.scalars[k],
               *amount = k < f.gases ? row->values.flow.value[W_DENSITY] : densities_of(f, row),
               scale = k < f.gases ? m->ctx->parameters.molar_mass[k % MAX_GASES].IN_REAL : 1;
    if (k == 0 && f.gases)
      EACH_CELL(m->cells, 1, 1) { state.scalars[k][n] = own[n]; }
    else
      EACH_CELL(m->cells, 1, 1) { state.scalars[k][n] = scale * own[n] * amount[n]; }
  }
  view_values(f, &state, &u);
  evaluate_sources(m, f, 0, 1, &u, &u, flags, increments, stiffest);
}

// Where that state is not physical, the step will be corrected, and `other` stands in.
INLINE void keep_to_gas(const march *m, march_features f, const conserved_view *other, int wanted,
                        mixed_lanes *u) {
  flag_lanes is_bad;
  cell_flags any = 0;
  EACH_CELL(m->cells, 0, 0) { any |= is_bad[n] = !is_gas(conserved_at(&u->flow, n)); }
  if (any)
    EACH_VALUE_OF(f) {
      real *own = LANES_OF(u, v);
      if (wanted >> v & 1)
        EACH_CELL(m->cells, 0, 0) { own[n] = is_bad[n] ? other->of[v].value[n] : own[n]; }
    }
}

// The state that the sources of the row below are taken at. `before` is where the step began.
INLINE void find_source_state(const march *m, march_features f, const mixed_lanes *starting,
                              const mixed_lanes *results, mixed_lanes *u) {
  const bool needs_gas = f.sources_read & (1 << DENSITY | 1 << TOTAL_ENERGY);
  const int wanted = f.sources_read | (needs_gas ? (1 << STATE_SIZE) - 1 : 0);
  conserved_view own, before;
  fetch_values(f, &m->ctx->patch.planes, m->at - m->stride, &own);
  EACH_VALUE_OF(f) {
    const real *start = own.of[v].value, *advanced = LANES_OF(results, v),
               *increment = LANES_OF(starting, v);
    real *to = LANES_OF(u, v);
    if (!(wanted >> v & 1))
      continue;
    if (f.scheme != SCHEME_MUSCL)
      EACH_CELL(m->cells, 0, 0) { to[n] = start[n]; }
    else if (is_sourced(f.sourced, v))
      EACH_CELL(m->cells, 0, 0) { to[n] = midway(start[n], advanced[n], increment[n]); }
    else
      EACH_CELL(m->cells, 0, 0) { to[n] = midway(start[n], advanced[n], NOTHING); }
  }
  fetch_values(f, f.scheme == SCHEME_MUSCL ? &m->ctx->patch.planes : &m->ctx->patch.start,
               m->at - m->stride, &before);
  if (needs_gas)
    keep_to_gas(m, f, &before, wanted, u);
}

// To the `results` of the row below, but for its listed cells. `starting` is its dt S(U).
VECTOR_ROUTINE void add_sources(march_view m, march_features f, const flag_lanes flags,
                                const mixed_lanes *starting, mixed_lanes *results,
                                flag_lanes stiffest) {
  const bool is_known = f.scheme == SCHEME_MUSCL && !f.sources_read;
  mixed_lanes state, increments;
  if (!is_known) {
    conserved_view u, available;
    find_source_state(m, f, starting, results, &state);
    view_values(f, &state, &u);
    view_values(f, results, &available);
    evaluate_sources(m, f, -1, 0, &u, &available, flags, &increments,
                     f.sources_stiffen ? stiffest : NULL);
  }
  EACH_SOURCED(f) {
    const real *increment = LANES_OF(is_known ? starting : &increments, v);
    real *result = LANES_OF(results, v);
    EACH_CELL(m->cells, 0, 0) {
      result[n] += blended(may_have(f.has_bodies) && flags[n] & IS_LISTED, NOTHING, increment[n]);
    }
  }
}

#endif
