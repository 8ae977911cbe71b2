#include "errors.h"

#include <stdlib.h>

#include "fields/reductions.h"
#include "state/quantities.h"

// `rows` is room for each row's norms.
static norms compare_field(flow_state *state, const evaluation *e, const exact_field *exact,
                           norms *rows) {
  storage *store = &state->storage;
  const patch *local = &store->context.patch;
  const size_t bytes = (size_t)local->rows * sizeof *rows;
  norms *on_device = scratch_array(store, bytes), sum = {0};
  if (on_device) {
    launch(store, JOB(sum_errors, ((block){0, 0, 1, local->rows}), *e, *exact, on_device));
    copy_bytes(store, rows, on_device, bytes);
  }
  await_turn(state->ranks, &sum, sizeof sum);
  for (int j = 0; j < local->rows; j++)
    sum = merged_norms(sum, rows[j]);
  pass_turn(state->ranks, &sum, sizeof sum);
  const double cells = sum.cells;
  return (norms){sum.l1 / cells, sqrt(sum.l2 / cells), sum.linf};
}

static void compare_fields(flow_state *state, const problem *p, error_report *errors, report *r) {
  storage *store = &state->storage;
  const tube_profile *tube = &errors->tube;
  const evaluation e = prepare_quantities(state);
  norms *rows = allocate_or_fail(r, (size_t)store->context.patch.rows, sizeof *rows);
  const double *table =
      tube->cells
          ? device_array(store, tube->cells, (size_t)tube->length * STATE_SIZE * sizeof *table)
          : NULL;
  const bool is_ready = finish_and_agree(state, r);
  for (int v = 0; v < STATE_SIZE && is_ready; v++) {
    const exact_field exact = {(int)primitive_fields[v],       p->exact.value[v].code,
                               table ? table + v : NULL,       tube->along_x ? STATE_SIZE : 0,
                               tube->along_x ? 0 : STATE_SIZE, p->solver.scheme == SCHEME_WENO5};
    if (errors->known >> v & 1)
      errors->norms[v] = compare_field(state, &e, &exact, rows);
  }
  release_array(store, table);
  free(rows);
}

// The grid's first row or column.
static void fetch_profile(flow_state *state, error_report *errors, report *r) {
  const patch *local = &state->storage.context.patch;
  const tube_profile *tube = &errors->tube;
  const int length = tube->along_x ? local->grid.nx * (local->first_row == 0) : local->rows;
  double *profile = errors->computed_profile =
      allocate_or_fail(r, (size_t)tube->length * STATE_SIZE, sizeof *profile);
  derive_stale_fields(state);
  if (!all_agree(state->ranks, r))
    return;
  for (int v = 0; v < STATE_SIZE; v++)
    fetch_line(&state->storage, (int)primitive_fields[v],
               tube->along_x ? (block){0, 0, length, 1} : (block){0, 0, 1, length},
               profile + (size_t)v * (size_t)tube->length + local->first_row);
  share_sum(state->ranks, profile, (size_t)tube->length * STATE_SIZE);
}

void free_errors(error_report *errors) {
  const error_report old = *errors;
  *errors = (error_report){0};
  free(old.tube.cells);
  free(old.computed_profile);
}

static unsigned fields_with_formulas(const problem *p) {
  unsigned given = 0;
  for (int v = 0; v < STATE_SIZE; v++)
    given |= (unsigned)(p->exact.value[v].text != NULL) << v;
  return given;
}

static bool is_plain_shock_tube(const flow_state *state, const problem *p) {
  return p->initial.base == BASE_SHOCK_TUBE && !p->stream.is_given && !p->solver.is_steady &&
         p->initial.regions.compiled.count == 0 && p->bodies.count == 0 && !is_viscous(p) &&
         !gravity_of(p) && !has_sources(p) &&
         (p->grid.geometry == PLANAR || p->initial.tube.normal_y == 0) &&
         !fields_with_formulas(p) && state->origin == ORIGIN_CONFIG && state->time > 0;
}

bool measure_errors(flow_state *state, const problem *p, error_report *errors, report *r) {
  if (errors->revision == state->revision)
    return true;
  free_errors(errors);
  unsigned wanted = fields_with_formulas(p);
  if (is_plain_shock_tube(state, p)) {
    errors->why_unknown = solve_tube(p, state->time, &errors->tube, r);
    wanted = errors->tube.length > 0 ? (1 << STATE_SIZE) - 1 : 0;
  }
  if (state->origin == ORIGIN_OTHER_CONFIG) {
    errors->why_unknown = "the run was restarted from one with another initial state";
    wanted = 0;
  }
  errors->known = errors->why_unknown ? 0 : wanted;
  if (errors->known)
    compare_fields(state, p, errors, r);
  if (wanted && errors->tube.length > 0)
    fetch_profile(state, errors, r);
  errors->revision = finish_and_agree(state, r) ? state->revision : 0;
  return is_clean(r);
}

bool exact_in_bins(flow_state *state, const problem *p, const evaluation *e, int which,
                   binning bins, double *values, report *r) {
  int v = 0;
  while (v < STATE_SIZE && (int)primitive_fields[v] != which)
    v++;
  if (v == STATE_SIZE || state->origin == ORIGIN_OTHER_CONFIG)
    return false;
  if (p->exact.value[v].text)
    average_over_bins(state, e, p->exact.value[v].code, bins, values);
  if (!is_plain_shock_tube(state, p))
    return p->exact.value[v].text != NULL;

  tube_profile tube;
  const bool applies = !solve_tube(p, state->time, &tube, r) && tube.cells;
  const int64_t count = tube.along_x ? bins.columns : bins.rows;
  const int64_t first = tube.along_x ? bins.cells.i : bins.cells.j;
  const int64_t cells = tube.along_x ? bins.cells.width : bins.cells.height;
  const double *range = bins.range[!tube.along_x];
  for (int64_t n = 0; n < count && applies; n++) {
    const int64_t middle =
        range[0] < range[1]
            ? cell_holding(&p->mesh, !tube.along_x,
                           range[0] + (range[1] - range[0]) * ((double)n + 0.5) / (double)count)
            : first + (2 * n + 1) * cells / (2 * count);
    values[n] = tube.cells[middle * STATE_SIZE + v];
  }
  free(tube.cells);
  return applies;
}
