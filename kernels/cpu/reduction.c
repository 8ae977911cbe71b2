// Totals, fastest signal and first bad cell, row by row.
#include "physics/reduction.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  planes planes;
  int first_row;
  row_reduction *reductions;
} reduction_job;

VECTORIZED static double OPERATION(reduce_row)(const void *context, patch cells) {
  const reduction_job job = *(const reduction_job *)context;
  const gas g = gas_of(job.subdomain);
  const int nx = cells.width;

  row_reduction parts[REDUCTION_LANES];
  for (int lane = 0; lane < REDUCTION_LANES; lane++)
    parts[lane] = empty_reduction(nx);
  for (int i = 0; i < nx; i++)
    reduce_cell(job.subdomain, g, &job.planes, i, cells.j, &parts[i % REDUCTION_LANES]);
  for (int half = REDUCTION_LANES / 2; half > 0; half /= 2)
    for (int lane = 0; lane < half; lane++)
      merge_reductions(&job.subdomain->mixture, &parts[lane], &parts[lane + half]);
  job.reductions[cells.j - job.first_row] = parts[0];
  return 0;
}

void OPERATION(reduce)(device *d, const subdomain *sub, const planes *p, span rows,
                       row_reduction *reductions) {
  const reduction_job job = {sub, *p, rows.first, reductions};
  for_each_tile(d, sub->grid.nx, rows, (tile){sub->grid.nx, 1}, OPERATION(reduce_row), &job);
}
