#include "errors.h"

#include <omp.h>
#include <stdlib.h>

#define FORMULA_LANES 16
#include "physics/formula.h"
#include "physics/grid.h"
#include "run.h"
#include "tube.h"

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
  flowinit_run *run;
  const tube_profile *tube; // without cells where formulas give the solution
  double *values, *computed_profile;
  norms *rows;
} comparison;

static int host_threads(const flowinit_run *run) {
  return run->fields.backend->runtime->is_host ? run->fields.device.workers
         : run->ranks.threads > 0              ? run->ranks.threads
                                               : omp_get_max_threads();
}

static void compare_block(const comparison *with, int v, block at) {
  const flowinit_run *run = with->run;
  const tube_profile *tube = with->tube;
#pragma omp parallel for num_threads(host_threads(run)) if (cells_in(at) > 4096)
  for (int row = 0; row < at.height; row++) {
    const int j = run->fields.subdomain.first_row + at.j + row;
    double *values = with->values + (size_t)row * (size_t)at.width;
    for (int n = 0; n < at.width && !tube->cells; n += FORMULA_LANES)
      subtract_formula(&run->config, run->config.exact.value[v].code, run->time, at.i + n, j,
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
  flowinit_run *run = with->run;
  fields *f = &run->fields;
  for (int j = 0; j < f->subdomain.rows; j++)
    with->rows[j] = (norms){0};
  for (block at = {0}; next_block(&f->subdomain, STAGE_BYTES, sizeof(double), &at);) {
    fetch_doubles(f, (int)primitive_fields[v], at, with->values);
    compare_block(with, v, at);
  }
  norms sum = {0};
  await_turn(&run->ranks, &sum, sizeof sum);
  for (int j = 0; j < f->subdomain.rows; j++)
    add_norms(&sum, with->rows[j]);
  pass_turn(&run->ranks, &sum, sizeof sum);
  const double cells = cell_count(&run->config);
  return (norms){sum.l1 / cells, sqrt(sum.l2 / cells), sum.linf};
}

bool measure_errors(flowinit_run *run) {
  const config *c = &run->config;
  report *r = &run->report;
  error_report *errors = &run->errors;
  *errors = (error_report){0};
  unsigned wanted = 0;
  for (int v = 0; v < STATE_SIZE; v++)
    wanted |= (unsigned)(c->exact.value[v].text != NULL) << v;
  tube_profile tube = {0};
  if (!wanted && c->initial.base == BASE_SHOCK_TUBE && c->initial.regions.compiled.count == 0 &&
      run->time > 0 && !run->was_edited) {
    errors->why_unknown = solve_tube(c, run->time, &tube, r);
    wanted = tube.length > 0 ? (1 << STATE_SIZE) - 1 : 0;
  }
  if (!wanted)
    return true;

  derive_stale_fields(run);
  const size_t profile_size = (size_t)tube.length * STATE_SIZE;
  const comparison with = {run, &tube, allocate_or_fail(r, STAGE_BYTES, 1),
                           allocate_or_fail(r, profile_size, sizeof(double)),
                           allocate_or_fail(r, (size_t)run->fields.subdomain.rows, sizeof(norms))};
  if (agree(run)) {
    for (int v = 0; v < STATE_SIZE; v++)
      if (wanted >> v & 1)
        errors->norms[v] = compare_field(&with, v);
    errors->known = errors->why_unknown ? 0 : wanted;
    share_sum(&run->ranks, with.computed_profile, profile_size);
    if (tube.cells && run->ranks.rank == 0 && finish_device(&run->fields, r))
      errors->wrote_profile = write_profile(c, &tube, with.computed_profile, r);
  }
  free(with.rows);
  free(with.computed_profile);
  free(with.values);
  free(tube.cells);
  return finish_and_agree(run);
}
