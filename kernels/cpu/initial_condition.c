// An initial state made of formulas.
#define FORMULA_LANES 16
#include "physics/initial_condition.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  const initial_condition *initial_condition;
  int first_column;
} initial_job;

VECTORIZED static double OPERATION(initialize_patch)(const void *context, patch cells) {
  const initial_job *job = context;
  const gas g = gas_of(job->subdomain);
  const initial_condition *s = job->initial_condition;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = job->first_column + cells.i; i < job->first_column + cells.i + cells.width;
         i += FORMULA_LANES) {
      if (!s->is_plain)
        initialize_cells(job->subdomain, g, job->planes, s, s->samples > 1, false, NULL, i, 1, j);
      else if (s->samples > 1)
        initialize_cells(job->subdomain, g, job->planes, s, true, true, NULL, i, 1, j);
      else
        initialize_cells(job->subdomain, g, job->planes, s, false, true, NULL, i, 1, j);
    }
  return 0;
}

void OPERATION(initialize)(device *d, const subdomain *sub, const planes *p,
                           const initial_condition *s, block at) {
  const initial_job job = {sub, p, s, at.i};
  for_each_tile(d, at.width, (span){at.j, at.height}, (tile){64 * FORMULA_LANES, 1},
                OPERATION(initialize_patch), &job);
}
