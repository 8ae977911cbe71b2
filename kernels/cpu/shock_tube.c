// The eight fields of a shock tube.
#include "cpu/tiles.h"
#include "grid/cells.h"

typedef struct {
  const context *ctx;
  const shock_tube *tube;
  cell left, right;
} tube_task;

VECTORIZED static void IN_PRECISION(init_tile)(const void *given, block cells) {
  const tube_task *task = given;
  const mesh grid = task->ctx->patch.grid;
  const shock_tube tube = *task->tube;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    const double y = cell_y(&grid, task->ctx->patch.first_row + j, 0);
    for (int f = 0; f < FLOW_FIELDS; f++) {
      real *row = row_of(task->ctx->patch.planes.field[f], task->ctx->patch.pitch, j);
      const real left = task->left.value[f], right = task->right.value[f];
      INDEPENDENT
      for (int i = cells.i; i < cells.i + cells.width; i++)
        row[i] = is_left_of(&tube, cell_x(&grid, i, 0), y) ? left : right;
    }
  }
}

static void init_tile_plain(const void *given, block cells) {
  const tube_task *task = given;
  const context *ctx = task->ctx;
  for (int j = cells.j; j < cells.j + cells.height; j++)
    for (int i = cells.i; i < cells.i + cells.width; i++) {
      const bool left = is_left_of(task->tube, cell_x(&ctx->patch.grid, i, 0),
                                   cell_y(&ctx->patch.grid, ctx->patch.first_row + j, 0));
      store_cell(&ctx->patch.planes, cell_offset(ctx, i, j), left ? task->left : task->right);
    }
}

tile IN_PRECISION(cpu_fill_shock_tube)(device *d, const context *ctx, const job *j) {
  const fill_shock_tube_arguments *a = j->arguments;
  const tube_task task = {ctx, &a->tube,
                          cell_from_primitive(first_gas(ctx), rounded_state(a->tube.left)),
                          cell_from_primitive(first_gas(ctx), rounded_state(a->tube.right))};
  return for_each_tile(d, j->cells, tile_or(d, j, (tile){8192, 16}),
                       a->is_plain ? init_tile_plain : IN_PRECISION(init_tile), &task);
}
