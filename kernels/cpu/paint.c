// An initial state made of formulas.
#define FORMULA_LANES 16
#include "numerics/paint.h"
#include "tiles.h"

typedef struct {
  const band *band;
  const planes *planes;
  const scene *scene;
} paint_job;

VECTORIZED static double OPERATION(paint_patch)(const void *context, patch cells) {
  const paint_job *job = context;
  const gas g = gas_of(job->band);
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i += FORMULA_LANES)
      paint_cells(job->band, g, job->planes, job->scene, job->scene->samples > 1, i, 1, j);
  return 0;
}

void OPERATION(paint)(device *d, const band *b, const planes *p, const scene *s) {
  const paint_job job = {b, p, s};
  for_each_tile(d, b->grid.nx, all_rows(b), (tile){64 * FORMULA_LANES, 1}, OPERATION(paint_patch),
                &job);
}
