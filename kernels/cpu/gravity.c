// The planes of a gravity that varies.
#include "physics/gravity.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const program *formulas;
  const span *code;
  bool is_periodic;
} gravity_job;

static double gravity_patch(const void *context, patch row) {
  const gravity_job *job = context;
  for (int i = row.i; i < row.i + row.width; i++)
    store_gravity(job->subdomain, job->formulas, job->code, job->is_periodic,
                  i - job->subdomain->ghost_depth, row.j);
  return 0;
}

void OPERATION(store_gravity)(device *d, const subdomain *sub, const program *formulas,
                              const span code[2], bool is_periodic) {
  const gravity_job job = {sub, formulas, code, is_periodic};
  const int beyond = rows_beyond_grid(sub);
  for_each_tile(d, sub->grid.nx + 2 * sub->ghost_depth, (span){-beyond, sub->rows + 2 * beyond},
                (tile){1024, 1}, gravity_patch, &job);
}
