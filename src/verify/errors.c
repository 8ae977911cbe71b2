#include "errors.h"

#include <omp.h>
#include <stdlib.h>

#define FORMULA_LANES 16
#include "physics/formula.h"
#include "physics/grid.h"
#include "state/subdomain.h"

// The mean over each of `count` cells from (i, j), by Gauss's rule at 3 x 3 points.
static void subtract_formula(const config *c, span code, double time, int i, int j, int count,
                             double *values) {
  static const double offsets[] = {-0.3872983346207417, 0, 0.3872983346207417};
  static const double weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
  points at = {.t = time, .i = i, .i_stride = 1, .j = j};
  double mean[FORMULA_LANES] = {0}, result[FORMULA_LANES];
  for (int n = 0; n < 9; n++) {
    EACH_LANE at.x[lane] = cell_x(&c->mesh, i + lane, offsets[n % 3]);
    at.y = cell_y(&c->mesh, j, offsets[n / 3]);
    evaluate(&c->program, code, &at, result);
    EACH_LANE mean[lane] += weights[n % 3] * weights[n / 3] * result[lane];
  }
  for (int lane = 0; lane < count; lane++)
    values[lane] -= mean[lane];
}

// A NaN, once met, stays.
static void add_norms(norms *sum, norms part) {
  sum->l1 += part.l1;
  sum->l2 += part.l2;
  sum->linf = isnan(sum->l1) ? (double)NAN : fmax(sum->linf, part.linf);
}

typedef struct {
  flow_state *state;
  const config *config;
  const tube_profile *tube; // without cells where formulas give the solution
  double *values, *computed_profile;
  norms *rows;
} comparison;

static int host_threads(const flow_state *state) {
  return state->storage.backend->runtime->is_host ? state->storage.device.workers
         : state->ranks->threads > 0              ? state->ranks->threads
                                                  : omp_get_max_threads();
}

static void compare_block(const comparison *with, int v, block at) {
  const flow_state *state = with->state;
  const tube_profile *tube = with->tube;
#pragma omp parallel for num_threads(host_threads(state)) if (cells_in(at) > 4096)
  for (int row = 0; row < at.height; row++) {
    const int j = state->storage.subdomain.first_row + at.j + row;
    double *values = with->values + (size_t)row * (size_t)at.width;
    for (int n = 0; n < at.width && !tube->cells; n += FORMULA_LANES)
      subtract_formula(with->config, with->config->exact.value[v].code, state->time, at.i + n, j,
                       least_int(FORMULA_LANES, at.width - n), values + n);
    for (int n = 0; n < at.width && tube->cells; n++) {
      const size_t k = (size_t)(tube->along_x ? at.i + n : j) * STATE_SIZE + (size_t)v;
      if ((tube->along_x ? j : at.i + n) == 0)
        with->computed_profile[k] = values[n];
      values[n] -= tube->cells[k];
    }
    norms sum = with->rows[at.j + row];
    for (int n = 0; n < at.width; n++)
      add_norms(&sum, (norms){fabs(values[n]), values[n] * values[n], fabs(values[n])});
    with->rows[at.j + row] = sum;
  }
}

static norms compare_field(const comparison *with, int v) {
  storage *store = &with->state->storage;
  for (int j = 0; j < store->subdomain.rows; j++)
    with->rows[j] = (norms){0};
  for (block at = {0}; next_block(&store->subdomain, STAGE_BYTES, sizeof(double), &at);) {
    fetch_doubles(store, (int)primitive_fields[v], at, with->values);
    compare_block(with, v, at);
  }
  norms sum = {0};
  await_turn(with->state->ranks, &sum, sizeof sum);
  for (int j = 0; j < store->subdomain.rows; j++)
    add_norms(&sum, with->rows[j]);
  pass_turn(with->state->ranks, &sum, sizeof sum);
  const double cells = cell_count(&with->config->mesh);
  return (norms){sum.l1 / cells, sqrt(sum.l2 / cells), sum.linf};
}

void free_errors(error_report *errors) {
  free(errors->tube.cells);
  free(errors->computed_profile);
  *errors = (error_report){0};
}

static bool is_plain_shock_tube(const flow_state *state, const config *c) {
  return c->initial.base == BASE_SHOCK_TUBE && c->initial.regions.compiled.count == 0 &&
         state->origin == ORIGIN_CONFIG;
}

bool measure_errors(flow_state *state, const config *c, error_report *errors, report *r) {
  if (errors->revision == state->revision)
    return true;
  free_errors(errors);
  unsigned wanted = 0;
  for (int v = 0; v < STATE_SIZE; v++)
    wanted |= (unsigned)(c->exact.value[v].text != NULL) << v;
  if (!wanted && is_plain_shock_tube(state, c) && state->time > 0) {
    errors->why_unknown = solve_tube(c, state->time, &errors->tube, r);
    wanted = errors->tube.length > 0 ? (1 << STATE_SIZE) - 1 : 0;
  }
  if (state->origin == ORIGIN_OTHER_CONFIG) {
    errors->why_unknown = "the run was restarted from one with another initial state";
    wanted = 0;
  }
  if (wanted) {
    derive_stale_fields(state, r);
    const size_t profile_size = (size_t)errors->tube.length * STATE_SIZE;
    errors->computed_profile = allocate_or_fail(r, profile_size, sizeof(double));
    const comparison with = {
        state,
        c,
        &errors->tube,
        allocate_or_fail(r, STAGE_BYTES, 1),
        errors->computed_profile,
        allocate_or_fail(r, (size_t)state->storage.subdomain.rows, sizeof(norms))};
    if (all_agree(state->ranks, r)) {
      for (int v = 0; v < STATE_SIZE; v++)
        if (wanted >> v & 1)
          errors->norms[v] = compare_field(&with, v);
      errors->known = errors->why_unknown ? 0 : wanted;
      share_sum(state->ranks, errors->computed_profile, profile_size);
    }
    free(with.rows);
    free(with.values);
  }
  errors->revision = finish_and_agree(state, r) ? state->revision : 0;
  return is_clean(r);
}
