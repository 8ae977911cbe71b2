// One set of variables from the other.
#include "physics/cells.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  planes planes;
  variable_set known;
} derive_job;

INLINE void derive_row(gas g, const planes *p, ptrdiff_t start, int count, variable_set known) {
  INDEPENDENT
  for (int i = 0; i < count; i++)
    derive_cell(g, p, start + i, known);
}

VECTORIZED static double OPERATION(derive_patch)(const void *context, patch cells) {
  const derive_job job = *(const derive_job *)context;
  const gas g = gas_of(job.subdomain);
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const ptrdiff_t start = cell_offset(job.subdomain, cells.i, j);
    if (carried_count(&job.subdomain->mixture) > 0 || job.known == SOLID_CELLS)
      for (int i = 0; i < cells.width; i++)
        derive_any_cell(job.subdomain, g, &job.planes, start + i, job.known);
    else if (job.known == CONSERVED_VARIABLES)
      derive_row(g, &job.planes, start, cells.width, CONSERVED_VARIABLES);
    else
      derive_row(g, &job.planes, start, cells.width, PRIMITIVE_VARIABLES);
  }
  return 0;
}

void OPERATION(derive)(device *d, const subdomain *sub, const planes *p, variable_set known) {
  const derive_job job = {sub, *p, known};
  for_each_tile(d, sub->grid.nx, all_rows(sub), (tile){8192, 4}, OPERATION(derive_patch), &job);
}
