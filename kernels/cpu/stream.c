// The benchmark's streaming kernels.
#include "cpu/tiles.h"
#include "math/real.h"

typedef struct {
  stream_arguments stream;
  size_t pitch;
} stream_task;

VECTORIZED static void IN_PRECISION(stream_tile)(const void *given, block cells) {
  const stream_task task = *(const stream_task *)given;
  const int end = cells.i + cells.width;
  double sum = 0;
  for (int j = cells.j; j < cells.j + cells.height; j++) {
    real *a = row_of(task.stream.a, task.pitch, j), *b = row_of(task.stream.b, task.pitch, j);
    if (task.stream.kind == STREAM_FILL) {
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        a[i] = (real)fill_value(i, j);
    } else if (task.stream.kind == STREAM_COPY) {
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        b[i] = a[i];
    } else if (task.stream.kind == STREAM_ADD) {
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        a[i] += b[i];
    } else if (task.stream.kind == STREAM_TRIAD) {
      real *c = row_of(task.stream.c, task.pitch, j);
      INDEPENDENT
      for (int i = cells.i; i < end; i++)
        c[i] = a[i] + (real)TRIAD_SCALAR * b[i];
    } else if (task.stream.kind == STREAM_DOT) {
#pragma omp simd reduction(+ : sum) simdlen(32)
      for (int i = cells.i; i < end; i++)
        sum += (double)a[i] * (double)b[i];
    } else {
      INDEPENDENT
      for (int i = cells.i; i < end; i++) {
        const real held = a[i];
        a[i] = b[i];
        b[i] = held;
      }
    }
  }
  if (task.stream.kind == STREAM_DOT) {
#pragma omp atomic
    *(double *)task.stream.c += sum;
  }
}

tile IN_PRECISION(cpu_stream)(device *d, const context *ctx, const job *j) {
  const stream_task task = {*(const stream_arguments *)j->arguments, ctx->patch.pitch};
  return for_each_tile(d, j->cells, tile_or(d, j, (tile){8192, 16}), IN_PRECISION(stream_tile),
                       &task);
}
