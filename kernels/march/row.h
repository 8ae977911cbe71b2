// One stage of a step, in one sweep through memory. The march works up its strip a row at a time.
// At row j, for MUSCL-Hancock (WENO reads one row further ahead):
//
//     j + 1   |  read: U to W, and the differences from row j              read_row
//           --+--
//     j       |  reconstruct: W on its four faces                          find_faces
//             |  then the fluxes F through its east faces, kept for the next row
//           ==+==  the fluxes G through its south faces                    find_fluxes
//     j - 1   |  update: all four of its fluxes are now known              update_row
//
// So each cell is read once and written once, and each face has one flux.
#ifndef FLOWINIT_MARCH_ROW_H
#define FLOWINIT_MARCH_ROW_H

#include "march/local_steps.h"
#include "march/scalars.h"
#include "march/sides.h"
#include "march/update.h"
#include "march/weno.h"

// How far a row gets. A strip's first rows lack the later parts, since the rows that
// those need are still to come.
typedef enum {
  READING,
  DIFFERENCING_IN_Y,
  DIFFERENCING_IN_X,
  FINDING_FACES,
  FINDING_FLUXES,
  UPDATING
} march_phase;

// Counted from the first row that the strip produces.
INLINE int first_marched_row(march_features f) { return -1 - 2 * lookahead(f); }
INLINE int rows_before_updating(march_features f) { return 2 * lookahead(f) + 2; }

INLINE march_phase phase_of_row(march_features f, int row_number) {
  const int left = rows_before_updating(f) - row_number;
  return left <= 0             ? UPDATING
         : left < UPDATING - 1 ? (march_phase)(UPDATING - left)
         : row_number > 0      ? DIFFERENCING_IN_Y
                               : READING;
}

// What a row leaves for the later ones, mostly in rings. MUSCL-Hancock uses less of each.
typedef struct {
  fetched_row fetched;
  cell_row cells[4];
  mixed_lanes y_differences[4];
  faced_row faced[2];
  slow_memory slow[3];
  diffusion_memory at_start, at_fluxes; // the former for MUSCL-Hancock's predictor
  row_limits limits;
} march_memory;

// What a row needs only for itself.
typedef struct {
  muscl_work muscl;
  mixed_lanes x_differences, west, east, south, centres, tracer_increments;
} row_work;

#define CELLS_AGED(age) AGED(memory->cells, 2 * lookahead(f), age)
#define Y_DIFFERENCES_AGED(age) AGED(memory->y_differences, 2 * lookahead(f), age)

INLINE void start_march(const march *m, march_features f, march_memory *memory) {
  fetch_row(f, &m->ctx->patch.planes, m->at + lookahead(f) * m->stride, &memory->fetched);
  EACH_CELL(m->cells, 0, 0) {
    memory->limits.speed[n] = 0;
    memory->limits.stiffness[n] = 0;
  }
}

INLINE bool predicts_diffusion(march_features f) {
  return has_diffusion(f) && f.scheme == SCHEME_MUSCL;
}

INLINE void read_row(const march *m, march_features f, march_phase phase, bool is_last,
                     march_memory *memory) {
  const diffusion at_start = {&memory->at_start, 1, 1};
  cell_row *row = CELLS_AGED(0);
  read_cells(m, f, &memory->fetched, row);
  if (is_later_stage(m, f))
    replace_unphysical_cells(m, f, row);
  if (!is_last)
    fetch_row(f, &m->ctx->patch.planes, m->at + (lookahead(f) + 1) * m->stride, &memory->fetched);
  if (f.gravity)
    find_hydrostatic_increments(m, f, row);
  if (predicts_diffusion(f))
    add_diffusing_row(m, f, at_start, row, &row->values, NULL);
  if (phase < DIFFERENCING_IN_Y)
    return;
  find_y_differences(m, f, CELLS_AGED(1), row, Y_DIFFERENCES_AGED(0));
  if (predicts_diffusion(f) && f.viscosity)
    find_north_stresses(m, f, at_start);
}

INLINE reconstruction reconstruction_in(const march *m, march_features f, march_memory *memory,
                                        row_work *w) {
  const reconstruction r = {CELLS_AGED(lookahead(f)),
                            {Y_DIFFERENCES_AGED(lookahead(f)), Y_DIFFERENCES_AGED(lookahead(f) - 1),
                             Y_DIFFERENCES_AGED(f.scheme == SCHEME_WENO5 ? 3 : 0),
                             Y_DIFFERENCES_AGED(0)},
                            &w->x_differences,
                            {{{{0}}}},
                            w->muscl.slopes,
                            {&w->west, &w->east, &w->south, &AGED(memory->faced, 2, 0)->north},
                            &w->centres};
  return r;
}

INLINE void find_differences(const march *m, march_features f, march_memory *memory,
                             reconstruction *r) {
  find_x_differences(m, f, r->cells, r->x_differences);
  view_differences(f, r);
  if (f.keeps_eddies)
    remember_transverse(m, f, r->cells, r->along[0][W_VELOCITY_X], AGED(memory->slow, 3, 0));
}

INLINE void find_faces(const march *m, march_features f, march_memory *memory,
                       const reconstruction *r, row_work *w) {
  const diffusion at_start = {&memory->at_start, 1, 1}, at_fluxes = {&memory->at_fluxes, 0, 0};
  const bool is_weno = f.scheme == SCHEME_WENO5;
  faced_row *own = AGED(memory->faced, 2, 0);
  own->has_slow_cells = has_flags(f) && find_flags(m, f, r, own->sound_speed, own->flags);
  if (f.has_local_steps)
    find_step_factors(m, f, r->cells, own->step_factors);
  if (is_weno) {
    interpolate_row(m, f, r, 0, own->sound_speed);
    interpolate_row(m, f, r, 1, own->sound_speed);
  } else {
    if (f.sourced)
      find_starting_sources(m, f, r->cells, own->flags, &own->sourced, memory->limits.stiffness);
    predict_row(m, f, r, at_start, &own->sourced, own->step_factors, &w->muscl);
  }
  if (f.keeps_eddies)
    remember_excess(m, f, r, AGED(memory->slow, 3, 0));
  if (f.is_correction)
    flatten_faces_at_fault(m, r);
  if (f.gases)
    predict_gases(m, f, r);
  if (f.tracers_diffuse && !is_weno)
    find_tracer_increments(m, f, at_start, &w->tracer_increments);
  if (f.scalars > f.gases)
    predict_tracers(m, f, r, f.tracers_diffuse && !is_weno ? &w->tracer_increments : NULL,
                    &own->sourced);

  const mixed_lanes *centres = is_weno ? &r->cells->values : r->centres;
  if (f.is_axisymmetric)
    EACH_CELL(m->cells, 0, 0) { own->hoop_pressure[n] = centres->flow.value[W_PRESSURE][n]; }
  if (has_diffusion(f))
    add_diffusing_row(m, f, at_fluxes, r->cells, centres, own->flags);
}

INLINE void report_limits(const march *m, march_features f, step_plan plan,
                          const row_limits *limits) {
  real speed = 0;
  cell_flags grade = 0;
  EACH_RARE_CELL(m->cells, 0, 0) {
    speed = greater(speed, limits->speed[n]);
    grade = is_own(m->cells, n) && limits->stiffness[n] > grade ? limits->stiffness[n] : grade;
  }
  if (measures_speed(m->ctx))
    raise_to(&m->ctx->patch.clock[1].speed, speed);
  if (f.sourced)
    report_stiffness(m->ctx, plan, (int32_t)grade);
}

// One row, up to and including `phase`. The last is that of the row above the strip.
INLINE void march_row(march *m, march_features f, march_phase phase, bool is_last,
                      march_memory *memory, row_work *w) {
  const diffusion at_fluxes = {&memory->at_fluxes, 0, 0};
  const faced_row *below = AGED(memory->faced, 2, 1);
  faced_row *own = AGED(memory->faced, 2, 0);
  const cell_row *cells = CELLS_AGED(lookahead(f));
  cells_to_update to_update = {below, &own->south};
  reconstruction r = reconstruction_in(m, f, memory, w);
  slow_rows slow = {false,
                    &r,
                    CELLS_AGED(lookahead(f) - 1),
                    {AGED(memory->slow, 3, 0), AGED(memory->slow, 3, 1), AGED(memory->slow, 3, 2)}};
  read_row(m, f, phase, is_last, memory);
  if (phase >= UPDATING)
    to_update.cells = fetch_conserved(&m->ctx->patch.planes, m->at - m->stride);
  if (phase >= DIFFERENCING_IN_X)
    find_differences(m, f, memory, &r);
  if (phase >= FINDING_FACES)
    find_faces(m, f, memory, &r, w);
  if (phase >= FINDING_FLUXES) {
    const face_row south = {true,
                            side_of_faces(f, &below->north, CELLS_AGED(lookahead(f) + 1),
                                          below->sound_speed, below->flags, 0),
                            side_of_faces(f, &w->south, cells, own->sound_speed, own->flags, 0)};
    slow.has_slow_cells = below->has_slow_cells || own->has_slow_cells;
    find_fluxes_and_sides(m, f, &south, &slow, &own->south);
    if (f.viscosity)
      find_north_stresses(m, f, at_fluxes);
  }
  if (phase >= UPDATING) {
    to_update.west = view_of_states(&below->east.flow, -1);
    to_update.curvature = curvature_above(m, f, -1);
    to_update.weight = scales_above(m, -1).weight;
    update_row(m, f, &to_update, at_fluxes, &memory->limits);
  }
  if (phase >= FINDING_FLUXES && !is_last) {
    const face_row east = {false,
                           side_of_faces(f, &w->east, cells, own->sound_speed, own->flags, 0),
                           side_of_faces(f, &w->west, cells, own->sound_speed, own->flags, +1)};
    slow.has_slow_cells = own->has_slow_cells;
    find_fluxes_and_sides(m, f, &east, &slow, &own->east);
  }
  m->at += m->stride;
  m->j++;
}

#endif
