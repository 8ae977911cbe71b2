// What the CPU's kernels share: a grid cut into tiles, which threads take in turn.
#ifndef FLOWINIT_CPU_TILES_H
#define FLOWINIT_CPU_TILES_H

#define BACKEND cpu
#include "operations.h"
#include "physics/grid.h"

enum { MAX_TILE_SIDE = 1 << 20 };

// The cells [i, i + width) x [j, j + height).
typedef struct {
  int i, j, width, height;
} patch;

// The tuned tile where none was asked for, made lower if the threads would otherwise go unequal.
static inline tile tile_or(const device *d, tile asked, tile tuned, int rows) {
  if (asked.width > 0)
    return asked;
  const int rounds = divide_up(divide_up(rows, tuned.height), d->workers);
  tuned.height = divide_up(rows, rounds * d->workers);
  return tuned;
}

// Calls `work` for every tile of the given rows, and returns the greatest of its results.
static inline double for_each_tile(const device *d, int nx, span rows, tile shape,
                                   double (*work)(const void *job, patch), const void *job) {
  const int across = divide_up(nx, shape.width);
  const int64_t count = (int64_t)across * divide_up(rows.count, shape.height);
  double greatest = 0;
  // Waking the other threads costs more than a small grid does.
#pragma omp parallel for schedule(static) num_threads(d->workers)                                  \
    reduction(max                                                                                  \
              : greatest) if ((int64_t)nx * rows.count >= 2048)
  for (int64_t n = 0; n < count; n++) {
    const int i = (int)(n % across) * shape.width, j = (int)(n / across) * shape.height;
    const patch cells = {i, rows.first + j, least_int(shape.width, nx - i),
                         least_int(shape.height, rows.count - j)};
    greatest = fmax(greatest, work(job, cells));
  }
  return greatest;
}

// The same along a list whose items each cost as much as many cells.
static inline double for_each_item(const device *d, int count, int per_task,
                                   double (*work)(const void *job, patch), const void *job) {
  double greatest = 0;
#pragma omp parallel for schedule(static) num_threads(d->workers)                                  \
    reduction(max                                                                                  \
              : greatest) if (count > 2 * per_task)
  for (int first = 0; first < count; first += per_task)
    greatest = fmax(greatest, work(job, (patch){first, 0, least_int(per_task, count - first), 1}));
  return greatest;
}

static inline span all_rows(const subdomain *sub) { return (span){0, sub->rows}; }

#endif
