// The benchmark's four streaming kernels, and one that only computes.
#include "tiles.h"

typedef struct {
  kernel_kind kernel;
  void *a, *b;
  size_t pitch;
} stream_job;

VECTORIZED static double OPERATION(stream_patch)(const void *context, patch cells) {
  const stream_job job = *(const stream_job *)context;
  const int end = cells.i + cells.width;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    real *a = row_of(job.a, job.pitch, j), *b = row_of(job.b, job.pitch, j);
    if (job.kernel == KERNEL_FILL) {
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        a[i] = (real)fill_value(i, j);
    } else if (job.kernel == KERNEL_COPY) {
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        b[i] = a[i];
    } else if (job.kernel == KERNEL_ADD) {
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        a[i] += b[i];
    } else {
      INDEPENDENT
      for (int i = cells.i; i < end; i++) {
        const real held = a[i];
        a[i] = b[i];
        b[i] = held;
      }
    }
  }
  return 0;
}

tile OPERATION(stream)(device *d, const subdomain *sub, kernel_kind kernel, void *first,
                       void *second, tile shape) {
  const stream_job job = {kernel, first, second, sub->pitch};
  shape = tile_or(d, shape, (tile){8192, 16}, sub->rows);
  for_each_tile(d, sub->grid.nx, all_rows(sub), shape, OPERATION(stream_patch), &job);
  return shape;
}

enum { CHAINS = 512 / sizeof(real), LINKS = 1 << 16 }; // eight of the widest vectors

VECTORIZED static double OPERATION(run_chains)(const void *context, patch task) {
  const real factor = *(const real *)context;
  real values[CHAINS], sum = 0;
  for (int n = 0; n < CHAINS; n++)
    values[n] = (real)(task.i + n);
  for (int link = 0; link < LINKS; link++)
    _Pragma("GCC unroll 16") for (int n = 0; n < CHAINS; n++) values[n] =
        fused(values[n], factor, factor);
  for (int n = 0; n < CHAINS; n++)
    sum += values[n];
  return sum;
}

double OPERATION(multiply_add)(device *d, void *result) {
  const int tasks = 4 * d->workers;
  *(real *)result = (real)for_each_item(d, tasks, 1, OPERATION(run_chains), &(real){(real)0.5});
  return (double)tasks * CHAINS * LINKS;
}
