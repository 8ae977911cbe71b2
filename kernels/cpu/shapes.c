// Runs a kernel of a common shape. It is compiled for each, with its line of kernel_list.h as the
// macros NAME, HEADER, OVER_CELLS or the like, GATE and FORMULA_LANES.
#include HEADER

#include "cpu/tiles.h"

typedef struct {
  const context *ctx;
  const OF_KERNEL(NAME, _arguments) * arguments;
  block all;
} kernel_task;

#define RUN_TILE OF_KERNEL(NAME, IN_PRECISION(_tile))

VECTORIZED static void RUN_TILE(const void *given, block cells) {
  const kernel_task *task = given;
  const context *ctx = task->ctx;
  for (int i = cells.i; i < cells.i + cells.width; i++) {
#if defined(OVER_CELLS)
    NAME(ctx, task->arguments, i, cells.j);
    i += FORMULA_LANES - 1;
#elif defined(OVER_ITEMS)
    NAME(ctx, task->arguments, i);
#else
    OF_KERNEL(NAME, _part) parts[ROW_PARTS];
    NAME(ctx, task->arguments, i, 0, cells.j, parts);
    for (int half = ROW_PARTS / 2; half > 0; half /= 2)
      for (int n = 0; n < half; n++)
        OF_KERNEL(NAME, _merge)(ctx, task->arguments, i, &parts[n], &parts[n + half]);
    task->arguments->results[(ptrdiff_t)i * task->all.height + (cells.j - task->all.j)] = parts[0];
#endif
  }
}

tile OF_KERNEL(cpu_, OF_KERNEL(NAME, IN_PRECISION()))(device *d, const context *ctx, const job *j) {
#ifdef OVER_ITEMS
  const tile shape = {64, 1};
#else
  const tile shape = {1024, 1};
#endif
  const kernel_task task = {ctx, j->arguments, j->cells};
  return GATE(ctx) ? for_each_tile(d, j->cells, shape, RUN_TILE, &task) : shape;
}
