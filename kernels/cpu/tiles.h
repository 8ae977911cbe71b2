// What the CPU's kernels share: a block cut into tiles, which threads take in turn.
#ifndef FLOWINIT_CPU_TILES_H
#define FLOWINIT_CPU_TILES_H

#include "backend.h"
#include "grid/grid.h"

enum {
  MAX_TILE_SIDE = 1 << 20,
  MAX_FILTER_BYTES = 8192 // across a tile of several passes of the filter
};

// The function that runs a kernel in one precision.
typedef tile cpu_kernel(device *, const context *, const job *);

#define KERNEL(name, ...) cpu_kernel cpu_##name##_single, cpu_##name##_double;
#include "kernel_list.h"
#undef KERNEL
cpu_kernel cpu_filter_by_weights_single, cpu_filter_by_weights_double; // for a stencil with no name

// The tile that was asked for, or else the tuned one, made lower if the threads would go unequal.
static inline tile tile_or(const device *d, const job *asked, tile tuned) {
  if (asked->tile.width > 0)
    return asked->tile;
  const int turns = divide_up(divide_up(asked->cells.height, tuned.height), d->workers);
  tuned.height = divide_up(asked->cells.height, turns * d->workers);
  return tuned;
}

static inline tile for_each_tile(const device *d, block cells, tile shape,
                                 void (*work)(const void *task, block), const void *task) {
  const int across = divide_up(cells.width, shape.width);
  const int64_t count = (int64_t)across * divide_up(cells.height, shape.height);
#pragma omp parallel for schedule(static) num_threads(d->workers) if (count > 1)
  for (int64_t n = 0; n < count; n++) {
    const int i = (int)(n % across) * shape.width, j = (int)(n / across) * shape.height;
    work(task, (block){cells.i + i, cells.j + j, least_int(shape.width, cells.width - i),
                       least_int(shape.height, cells.height - j)});
  }
  return shape;
}

#endif
