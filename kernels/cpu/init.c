// The eight fields of a shock tube.
#include "numerics/cells.h"
#include "tiles.h"

typedef struct {
  const band *band;
  const planes *planes;
  const shock_tube *tube;
  cell left, right;
} init_job;

VECTORIZED static double OPERATION(init_patch)(const void *context, patch cells) {
  const init_job *job = context;
  const mesh grid = job->band->grid;
  const shock_tube tube = *job->tube;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const double y = cell_y(&grid, job->band->first_row + j, 0);
    for (int f = 0; f < FIELD_COUNT; f++) {
      real *row = row_of(job->planes->field[f], job->band->pitch, j);
      const real left = job->left.value[f], right = job->right.value[f];
      INDEPENDENT
      for (int i = cells.i; i < cells.i + cells.width; i++)
        row[i] = is_left_of(&tube, cell_x(&grid, i, 0), y) ? left : right;
    }
  }
  return 0;
}

static double init_patch_plain(const void *context, patch cells) {
  const init_job *job = context;
  const band *b = job->band;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++) {
      const bool left =
          is_left_of(job->tube, cell_x(&b->grid, i, 0), cell_y(&b->grid, b->first_row + j, 0));
      store_cell(job->planes, cell_offset(b, i, j), left ? job->left : job->right);
    }
  return 0;
}

tile OPERATION(init)(device *d, const band *b, const planes *p, const shock_tube *tube, tile shape,
                     bool plain) {
  const gas g = gas_of(b);
  const init_job job = {b, p, tube, cell_from_primitive(g, rounded_state(tube->left)),
                        cell_from_primitive(g, rounded_state(tube->right))};
  shape = tile_or(d, shape, (tile){8192, 16}, b->rows);
  for_each_tile(d, b->grid.nx, all_rows(b), shape, plain ? init_patch_plain : OPERATION(init_patch),
                &job);
  return shape;
}
