// Bringing the planes up to date, and surveying them.
#include <math.h>
#include <stdlib.h>

#include "run.h"

void derive_stale_fields(flowinit_run *run) {
  fields *f = &run->fields;
  if (run->currency != ALL_CURRENT)
    f->backend->derive(&f->device, &f->subdomain, &f->planes,
                       run->currency == CONSERVED_CURRENT ? CONSERVED_VARIABLES
                                                          : PRIMITIVE_VARIABLES);
  run->currency = ALL_CURRENT;
}

bool survey_planes(flowinit_run *run, const planes *p, survey *result) {
  fields *f = &run->fields;
  const subdomain *sub = &f->subdomain;
  row_reduction *rows = allocate_or_fail(&run->report, (size_t)sub->rows, sizeof *rows);
  for (int j = 0; rows && j < sub->rows; j += REDUCTION_ROWS) {
    const int count = sub->rows - j < REDUCTION_ROWS ? sub->rows - j : REDUCTION_ROWS;
    f->backend->reduce(&f->device, sub, p, (span){j, count}, run->row_reductions);
    f->backend->runtime->copy_rows(&f->device, rows + j, 0, run->row_reductions, 0,
                                   (size_t)count * sizeof *rows, 1);
  }

  struct {
    long double total[STATE_SIZE];
    survey survey;
  } so_far = {.survey.bad_j = -1};
  await_turn(&run->ranks, &so_far, sizeof so_far);
  for (int j = 0; rows && j < sub->rows; j++) {
    for (int v = 0; v < STATE_SIZE; v++)
      so_far.total[v] += rows[j].total[v];
    so_far.survey.speed = fmax(so_far.survey.speed, rows[j].speed);
    if (so_far.survey.bad_j < 0 && rows[j].first_bad < sub->grid.nx) {
      so_far.survey.bad_i = (int)rows[j].first_bad;
      so_far.survey.bad_j = sub->first_row + j;
    }
  }
  pass_turn(&run->ranks, &so_far, sizeof so_far);
  free(rows);
  *result = so_far.survey;
  for (int v = 0; v < STATE_SIZE; v++)
    result->total[v] = (double)(so_far.total[v] * sub->grid.dx * sub->grid.dy);
  return finish_and_agree(run);
}

bool survey_state(flowinit_run *run) {
  survey *result = &run->final;
  if (run->currency != CONSERVED_CURRENT)
    derive_stale_fields(run);
  if (!survey_planes(run, &run->fields.planes, result))
    return false;
  if (result->bad_j < 0) {
    run->speed = result->speed;
    run->initial = run->step == run->first_step ? *result : run->initial;
    return true;
  }
  if (!run->has_state && !*run->restart_path)
    explain_bad_cell(&run->config, result->bad_i, result->bad_j, &run->report);
  return refuse(&run->report,
                "cell (%d, %d) has no finite, positive density and pressure in %s precision: a "
                "value is out of range, or the pressure is lost beside the kinetic energy",
                result->bad_i, result->bad_j, precision_names[run->config.compute.precision]);
}
