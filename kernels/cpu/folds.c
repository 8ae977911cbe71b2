// Sums, extremes and error norms, row by row.
#define FORMULA_LANES 32
#include "physics/folds.h"
#include "tiles.h"

_Static_assert(FORMULA_LANES == REDUCTION_LANES, "a lane folds one part of the row");

typedef struct {
  flow_view flow;
  const evaluation *evaluation;
  const quantity_fold *folds;
  int count;
  const exact_field *exact;
  void *results;
} fold_job;

INLINE double fold_along_row(const fold_job *job, quantity_fold fold, int nx, int j) {
  double parts[FORMULA_LANES], values[FORMULA_LANES];
  EACH_LANE parts[lane] = empty_fold(fold.kind);
  for (int i = 0; i < nx; i += FORMULA_LANES) {
    evaluate_quantity(&job->flow, &job->evaluation->formulas, fold.code, time_of(job->evaluation),
                      i, 1, j, values);
    if (job->flow.subdomain->bodies.map)
      EACH_LANE parts[lane] =
          folded_cell(job->flow.subdomain, fold.kind, parts[lane], values[lane], i + lane, j);
    else
      EACH_LANE parts[lane] =
          i + lane < nx ? folded(fold.kind, parts[lane], values[lane]) : parts[lane];
  }
  for (int half = REDUCTION_LANES / 2; half > 0; half /= 2)
    for (int lane = 0; lane < half; lane++)
      parts[lane] = folded(fold.kind, parts[lane], parts[lane + half]);
  return parts[0];
}

VECTORIZED static double OPERATION(fold_patch)(const void *context, patch row) {
  const fold_job *job = context;
  double *results = job->results;
  for (int n = 0; n < job->count; n++)
    results[(size_t)n * (size_t)job->flow.subdomain->rows + (size_t)row.j] =
        fold_along_row(job, job->folds[n], row.width, row.j);
  return 0;
}

void OPERATION(fold)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                     const quantity_fold *folds, int count, double *results) {
  const fold_job job = {{sub, p, gas_of(sub)}, e, folds, count, NULL, results};
  if (time_of(e) != NOT_REACHED)
    for_each_tile(d, sub->grid.nx, all_rows(sub), (tile){sub->grid.nx, 1}, OPERATION(fold_patch),
                  &job);
}

VECTORIZED static double OPERATION(compare_patch)(const void *context, patch row) {
  const fold_job *job = context;
  norms parts[FORMULA_LANES] = {{0}};
  double errors[FORMULA_LANES];
  for (int i = 0; i < row.width; i += FORMULA_LANES) {
    errors_in_cells(&job->flow, job->evaluation, job->exact, i, 1, row.j, errors);
    EACH_LANE parts[lane] =
        merged_norms(parts[lane], norms_of(job->flow.subdomain, errors[lane], i + lane, row.j));
  }
  for (int half = REDUCTION_LANES / 2; half > 0; half /= 2)
    for (int lane = 0; lane < half; lane++)
      parts[lane] = merged_norms(parts[lane], parts[lane + half]);
  ((norms *)job->results)[row.j] = parts[0];
  return 0;
}

void OPERATION(compare)(device *d, const subdomain *sub, const planes *p, const evaluation *e,
                        const exact_field *exact, norms *results) {
  const fold_job job = {{sub, p, gas_of(sub)}, e, .exact = exact, .results = results};
  for_each_tile(d, sub->grid.nx, all_rows(sub), (tile){sub->grid.nx, 1}, OPERATION(compare_patch),
                &job);
}
