// The benchmark's four streaming kernels.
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
