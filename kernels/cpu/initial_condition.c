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
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i += FORMULA_LANES)
      initialize_cells(job->subdomain, g, job->planes, job->initial_condition,
                       job->initial_condition->samples > 1, job->first_column + i, 1, j);
  return 0;
}

void OPERATION(initialize)(device *d, const subdomain *sub, const planes *p,
                           const initial_condition *s, block at) {
  const initial_job job = {sub, p, s, at.i};
  for_each_tile(d, at.width, (span){at.j, at.height}, (tile){64 * FORMULA_LANES, 1},
                OPERATION(initialize_patch), &job);
}
