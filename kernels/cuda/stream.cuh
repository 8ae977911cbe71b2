// The benchmark's streaming kernel of kind KIND, 16 bytes per access.
#include "cuda/warps.cuh"

// A block may have any number of threads.
INLINE void add_over_block(double own, double *total) {
  __shared__ double sums[MAX_THREADS];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x, count = blockDim.x * blockDim.y;
  sums[thread] = own;
  for (int stride = 1 << (31 - __clz(count)); stride > 0; stride /= 2) {
    __syncthreads();
    if (thread < stride && thread + stride < count)
      sums[thread] += sums[thread + stride];
  }
  if (thread == 0)
    atomicAdd(total, sums[0]);
}

ENTRY(stream_arguments, MAX_THREADS) {
  double sum = 0;
  for_my_rows(at, WIDE, [&](int i, int j) {
    real *first = row_of(a.a, ctx->patch.pitch, j) + i,
         *second = row_of(a.b, ctx->patch.pitch, j) + i;
    pack<WIDE> from_a = {}, from_b = {};
    if (KIND != STREAM_FILL)
      from_a = *(const pack<WIDE> *)first;
    if (KIND != STREAM_FILL && KIND != STREAM_COPY)
      from_b = *(const pack<WIDE> *)second;
    UNROLL for (int n = 0; n < WIDE; n++) {
      if (KIND == STREAM_FILL)
        from_b.value[n] = (real)fill_value(i + n, j);
      if (KIND == STREAM_ADD)
        from_b.value[n] += from_a.value[n];
      if (KIND == STREAM_TRIAD)
        from_a.value[n] += (real)TRIAD_SCALAR * from_b.value[n];
      if (KIND == STREAM_DOT && i + n < at.cells.width)
        sum += (double)from_a.value[n] * from_b.value[n];
    }
    if (KIND == STREAM_TRIAD)
      store_pack(row_of(a.c, ctx->patch.pitch, j) + i, from_a, at.cells.width - i);
    if (KIND == STREAM_FILL || KIND == STREAM_ADD || KIND == STREAM_SWAP)
      store_pack(first, from_b, at.cells.width - i);
    if (KIND == STREAM_COPY || KIND == STREAM_SWAP)
      store_pack(second, from_a, at.cells.width - i);
  });
  if (KIND == STREAM_DOT)
    add_over_block(sum, (double *)a.c);
}
