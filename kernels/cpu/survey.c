// Totals, fastest signal and first bad cell, row by row.
#include "numerics/survey.h"
#include "tiles.h"

typedef struct {
  const band *band;
  planes planes;
  int first_row;
  row_survey *surveys;
} survey_job;

VECTORIZED static double OPERATION(survey_row)(const void *context, patch cells) {
  const survey_job job = *(const survey_job *)context;
  const gas g = gas_of(job.band);
  const int nx = cells.width;
  const ptrdiff_t start = cell_offset(job.band, 0, cells.j);
  row_survey parts[SURVEY_LANES];
  for (int lane = 0; lane < SURVEY_LANES; lane++)
    parts[lane] = empty_survey(nx);
  for (int i = 0; i < nx; i++) {
    const row_survey one = survey_cell(g, load_conserved(&job.planes, start + i), i, nx);
    parts[i % SURVEY_LANES] = merge_surveys(parts[i % SURVEY_LANES], one);
  }
  for (int half = SURVEY_LANES / 2; half > 0; half /= 2)
    for (int lane = 0; lane < half; lane++)
      parts[lane] = merge_surveys(parts[lane], parts[lane + half]);
  job.surveys[cells.j - job.first_row] = parts[0];
  return 0;
}

void OPERATION(survey)(device *d, const band *b, const planes *p, span rows, row_survey *surveys) {
  const survey_job job = {b, *p, rows.first, surveys};
  for_each_tile(d, b->grid.nx, rows, (tile){b->grid.nx, 1}, OPERATION(survey_row), &job);
}
