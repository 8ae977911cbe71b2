#include "state.h"

#include <math.h>
#include <stdlib.h>

#include "context.h"
#include "device.h"
#include "problem/axes.h"
#include "scheme/gravity.h"
#include "scheme/low_mach.h"
#include "state/formulas/stored_sides.h"
#include "state/pieces/split_pieces.h"

static void allocate_working_planes(flow_state *state, const problem *p, report *r) {
  storage *store = &state->storage;
  const model *m = &store->context.model;
  patch *local = &store->context.patch;
  for (int v = 0; v < state->table.independent && m->scheme == SCHEME_WENO5; v++)
    state->stage_planes.field[conserved_field(v)] = allocate_plane(store, r);
  if (m->gravity != VARYING)
    return;
  for (int axis = 0; axis < 2; axis++)
    local->half_cell_gravity[axis] = allocate_plane(store, r);
  const context whole = with_margins(store->context, BOTH_AXES);
  if (is_clean(r))
    launch_with(store, &whole,
                JOB(store_gravity, with_ghost_cells(&whole.patch, local->ghost_depth),
                    {p->gravity[0].code, p->gravity[1].code}));
}

bool allocate_state(flow_state *state, const problem *p, report *r) {
  storage *store = &state->storage;
  const context whole = with_margins(store->context, BOTH_AXES);
  state->problem = p;
  if (build_geometry(&state->geometry, p, r))
    store->context.patch.piece_rows =
        rows_for_pieces(&whole.patch, count_split_pieces(&whole, &state->geometry));
  state->keeps_totals = p->solver.is_steady && is_clean(r) &&
                        (is_closed(p) || may_have_sealed_gas(&state->geometry, r));
  store->context.model.has_local_steps &= !state->keeps_totals;
  if (is_clean(r) && allocate_planes(store, state->table.count, r)) {
    send_axes(store);
    attach_cut_cells(store, &state->geometry, r);
    if (is_clean(r))
      send_pieces(store, &state->geometry, NULL, r);
    state->formulas_read_rows = p->bodies.count > 0;
    prepare_halo(&state->halo, store, state->ranks);
    send_formulas(&state->terms, store, &(problem){0}, p, r);
    for (int n = 0; n < p->code_length; n++)
      state->formulas_read_rows |= p->program.code[n].operand == OPERAND_FIELD_DY;
    allocate_working_planes(state, p, r);
    allocate_edges(&state->edges, store, &state->table, p, r);
    state->row_reductions = device_array(store, NULL, REDUCTION_ROWS * sizeof(row_reduction));
  }
  double widest = (double)store->context.patch.pitch;
  share_maximum(state->ranks, &widest, 1);
  if (widest != (double)store->context.patch.pitch)
    fail(r, "the ranks' devices pad their rows differently");
  if (!finish_and_agree(state, r))
    return false;
  renew_stored_sides(store);
  return true;
}

void release_state(flow_state *state) {
  storage *store = &state->storage;
  if (!store->backend)
    return;
  release_formulas(&state->terms, store);
  release_array(store, state->row_reductions);
  release_array(store, store->context.patch.maps);
  release_edges(&state->edges, store);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    free(state->held_margins.of[s]);
  release_halo(&state->halo, store);
  release_cut_cells(store);
  free_geometry(&state->geometry);
  release_planes(store);
  close_device(store);
  *state = (flow_state){.revision = state->revision};
}

bool finish_and_agree(flow_state *state, report *r) {
  finish_device(&state->storage, r);
  return all_agree(state->ranks, r);
}

void exchange_rows(flow_state *state, const planes *p, int count, int rows) {
  start_halo(&state->halo, &state->storage, state->ranks, p,
             state->table.variables[CONSERVED_VARIABLES], count, rows);
  finish_halo(&state->halo, &state->storage, state->ranks);
}

void note_changed(flow_state *state, variable_set current) {
  state->validity = current == CONSERVED_VARIABLES ? CONSERVED_CURRENT : PRIMITIVES_CURRENT;
  state->signal_speed = NAN;
  state->changed_edges = (1 << SIDE_COUNT) - 1;
  state->revision++;
}

void note_filled(flow_state *state, double time, int64_t step, state_origin origin) {
  state->origin = origin;
  state->has_new_edges = true;
  note_changed(state, CONSERVED_VARIABLES);
  state->validity = ALL_CURRENT;
  state->time = time;
  state->step = step;
}

planes planes_after_steps(const flow_state *state, int count) {
  planes after = state->storage.context.patch.planes;
  for (int n = 0; n < state->table.count && count % 2; n++)
    after.field[n] = state->storage.context.patch.planes.field[state->table.fields[n].partner];
  return after;
}

// Even a step that was not kept has written over the derived planes.
void note_steps(flow_state *state, int count, step_clock reached) {
  state->storage.context.patch.planes = planes_after_steps(state, count);
  state->validity = CONSERVED_CURRENT;
  state->revision += count > 0;
  state->maps.revision += count > 0;
  state->step += count;
  state->time = count > 0 ? reached.time : state->time;
  state->signal_speed = count > 0 ? reached.speed : state->signal_speed;
  state->source_speed = count > 0 ? reached.source_speed : state->source_speed;
}

void note_corrected(flow_state *state, double signal_speed) {
  state->validity = CONSERVED_CURRENT;
  state->signal_speed = signal_speed;
  state->revision++;
}

void note_new_formulas(flow_state *state, bool changes_flow, unsigned states_beyond) {
  state->reduced_revision += state->reduced_revision == state->revision;
  state->revision++;
  state->origin = changes_flow && state->step > 0 ? ORIGIN_EDITED : state->origin;
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (states_beyond >> s & 1)
      start_margin_anew(state, s);
}

void start_margin_anew(flow_state *state, side which) {
  state->changed_edges |= 1U << which;
  state->signal_speed = NAN;
  free(state->held_margins.of[which]);
  state->held_margins.of[which] = NULL;
}

void note_returned(flow_state *state, const flow_state *then) {
  state->revision++;
  state->maps.revision = then->maps.revision == then->revision ? state->revision : 0;
  state->time = then->time;
  state->step = then->step;
  state->origin = then->origin;
  state->signal_speed = then->signal_speed;
  state->source_speed = then->source_speed;
  state->stepped_margins = then->stepped_margins;
  state->changed_edges = then->changed_edges;
  state->validity = then->validity;
  state->has_new_edges = then->has_new_edges;
  note_pace(state, then->is_mostly_fast);
}

void reset_clock(flow_state *state) { state->time = 0; }

void note_source_speed(flow_state *state, double speed) { state->source_speed = speed; }

void *spare_plane(const flow_state *state) {
  return state->storage.context.patch.planes.field[SOUND_SPEED];
}

void trade_with_spare_plane(flow_state *state, int which) {
  void *const spare = spare_plane(state), **plane = state->storage.context.patch.planes.field;
  plane[SOUND_SPEED] = plane[which];
  plane[which] = spare;
}

static void fetch_plane(storage *store, int which, double *values) {
  for (block at = {0}; next_block(&store->context.patch, STAGING_BYTES, sizeof(double), &at);
       values += cells_in(at))
    fetch_doubles(store, which, at, values);
}

static void store_plane(storage *store, int which, const double *values) {
  for (block at = {0}; next_block(&store->context.patch, STAGING_BYTES, sizeof(double), &at);
       values += cells_in(at))
    store_doubles(store, which, at, values);
}

void derive_stale_fields(flow_state *state) {
  storage *store = &state->storage;
  if (state->validity == ALL_CURRENT)
    return;
  const variable_set known =
      state->validity == CONSERVED_CURRENT ? CONSERVED_VARIABLES : PRIMITIVE_VARIABLES;
  derive_planes(store, known);
  settle_pieces(store, known);
  state->validity = ALL_CURRENT;
}

const planes *conserved_planes(flow_state *state) {
  if (state->validity == PRIMITIVES_CURRENT)
    derive_stale_fields(state);
  return &state->storage.context.patch.planes;
}

void read_field(flow_state *state, int which, double *values) {
  derive_stale_fields(state);
  fetch_plane(&state->storage, which, values);
}

void write_fields(flow_state *state, const double *const values[MAX_FIELDS]) {
  unsigned given = 0;
  derive_stale_fields(state);
  for (int n = 0; n < state->table.count; n++) {
    if (values[n])
      store_plane(&state->storage, n, values[n]);
    given |= (unsigned)(values[n] != NULL) << n;
  }
  note_changed(state, set_of_fields(&state->table, given));
  if (state->geometry.grid.split_count > 0) {
    derive_planes(&state->storage, set_of_fields(&state->table, given));
    exchange_rows(state, &state->storage.context.patch.planes, state->table.independent, 2);
    follow_split_cells(&state->storage, 0, true);
    state->validity = ALL_CURRENT;
  }
  state->origin = ORIGIN_EDITED;
  state->has_new_edges |= state->step == 0;
}

bool reduce_state(flow_state *state, reduction *result, report *r) {
  if (state->reduced_revision != state->revision) {
    state->reduction = reduce_planes(&state->storage, conserved_planes(state), 0, state->ranks,
                                     state->row_reductions, r);
    if (!finish_and_agree(state, r))
      return false;
    state->reduced_revision = state->revision;
  }
  *result = state->reduction;
  return true;
}

void note_pace(flow_state *state, bool is_mostly_fast) {
  model *m = &state->storage.context.model;
  state->is_mostly_fast = is_mostly_fast;
  m->keeps_eddies = may_keep_eddies(m, is_mostly_fast);
}

bool judge_pace(flow_state *state, report *r) {
  reduction found;
  if (state->step % STEPS_BETWEEN_JUDGEMENTS != 0 ||
      state->storage.context.model.flux != FLUX_HYBRID)
    return true;
  if (!reduce_state(state, &found, r))
    return false;
  note_pace(state, found.fast_cells >= MOSTLY * found.gas_cells);
  return true;
}

reduction reduce_rejected_step(flow_state *state, report *r) {
  const planes rejected = planes_after_steps(state, 1);
  return reduce_planes(&state->storage, &rejected, state->stepped_margins, state->ranks,
                       state->row_reductions, r);
}
