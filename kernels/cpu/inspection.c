// Marks the cells that a step has left unphysical.
#include "physics/repair.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  step_clock *after;
  cell_mark *marks;
  int round;
} inspection_job;

VECTORIZED static double OPERATION(inspect_patch)(const void *context, patch cells) {
  const inspection_job job = *(const inspection_job *)context;
  const gas g = gas_of(job.subdomain);
  inspection found = {0};
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i - 1; i < cells.i - 1 + cells.width; i++)
      inspect_cell(job.subdomain, g, job.planes, job.marks, job.round, i, j, &found);
  if (found.new_marks > 0) {
#pragma omp critical
    {
      job.after->repair_rounds = job.round + 1;
      job.after->repaired_cells += found.new_faults;
    }
  }
  return found.speed;
}

void OPERATION(inspect)(device *d, const subdomain *sub, const planes *p, step_clock *clock,
                        cell_mark *marks, int round) {
  if (!needs_inspection(clock + 1, round))
    return;
  const inspection_job job = {sub, p, clock + 1, marks, round};
  clock[1].speed = for_each_tile(d, sub->grid.nx + 2, inspected_rows(sub), (tile){8192, 4},
                                 OPERATION(inspect_patch), &job);
}
