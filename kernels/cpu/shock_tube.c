// The eight fields of a shock tube.
#include "physics/cells.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  const shock_tube *tube;
  cell left, right;
} init_job;

VECTORIZED static double OPERATION(init_patch)(const void *context, patch cells) {
  const init_job *job = context;
  const mesh grid = job->subdomain->grid;
  const shock_tube tube = *job->tube;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const double y = cell_y(&grid, job->subdomain->first_row + j, 0);
    for (int f = 0; f < FLOW_FIELDS; f++) {
      real *row = row_of(job->planes->field[f], job->subdomain->pitch, j);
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
  const subdomain *sub = job->subdomain;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++) {
      const bool left = is_left_of(job->tube, cell_x(&sub->grid, i, 0),
                                   cell_y(&sub->grid, sub->first_row + j, 0));
      store_cell(job->planes, cell_offset(sub, i, j), left ? job->left : job->right);
    }
  return 0;
}

tile OPERATION(init_shock_tube)(device *d, const subdomain *sub, const planes *p,
                                const shock_tube *tube, tile shape, bool plain) {
  const gas g = gas_of(sub);
  const init_job job = {sub, p, tube, cell_from_primitive(g, rounded_state(tube->left)),
                        cell_from_primitive(g, rounded_state(tube->right))};
  shape = tile_or(d, shape, (tile){8192, 16}, sub->rows);
  for_each_tile(d, sub->grid.nx, all_rows(sub), shape,
                plain ? init_patch_plain : OPERATION(init_patch), &job);
  return shape;
}
