// The benchmark's four streaming kernels, 16 bytes per access.
#include "tiles.cuh"

namespace {

template <kernel_kind KERNEL>
__global__ void stream_kernel(void *first, void *second, size_t pitch, int nx, int rows,
                              int height) {
  for_my_rows(nx, rows, height, WIDE, [&](int i, int j) {
    real *a = row_of(first, pitch, j) + i, *b = row_of(second, pitch, j) + i;
    pack<WIDE> from_a = {}, from_b = {};
    if (KERNEL != KERNEL_FILL)
      from_a = *(const pack<WIDE> *)a;
    if (KERNEL == KERNEL_ADD || KERNEL == KERNEL_SWAP)
      from_b = *(const pack<WIDE> *)b;
    UNROLL for (int n = 0; n < WIDE; n++) {
      if (KERNEL == KERNEL_FILL)
        from_b.value[n] = (real)fill_value(i + n, j);
      if (KERNEL == KERNEL_ADD)
        from_b.value[n] += from_a.value[n];
    }
    if (KERNEL != KERNEL_COPY)
      store_pack(a, from_b, nx - i);
    if (KERNEL == KERNEL_COPY || KERNEL == KERNEL_SWAP)
      store_pack(b, from_a, nx - i);
  });
}

constexpr int CHAINS = 8, LINKS = 1 << 13;

__global__ void run_chains(real factor, real *result) {
  real values[CHAINS], sum = 0;
  UNROLL for (int n = 0; n < CHAINS; n++) values[n] = (real)(threadIdx.x + n);
#pragma unroll 32
  for (int link = 0; link < LINKS; link++)
    UNROLL for (int n = 0; n < CHAINS; n++) values[n] = fused(values[n], factor, factor);
  UNROLL for (int n = 0; n < CHAINS; n++) sum += values[n];
  if (sum < 0) // never, but the compiler cannot know that
    *result = sum;
}

} // namespace

double OPERATION(multiply_add)(device *d, void *result) {
  launch(d, "starting the arithmetic kernel", run_chains, 4 * d->workers, MAX_THREADS, (real)0.5,
         (real *)result);
  return 4.0 * d->workers * MAX_THREADS * CHAINS * LINKS;
}

tile OPERATION(stream)(device *d, const subdomain *sub, kernel_kind kernel, void *first,
                       void *second, tile shape) {
  if (shape.width == 0)
    shape = {WIDE * 512, 2};
  const auto chosen = kernel == KERNEL_FILL   ? stream_kernel<KERNEL_FILL>
                      : kernel == KERNEL_COPY ? stream_kernel<KERNEL_COPY>
                      : kernel == KERNEL_ADD  ? stream_kernel<KERNEL_ADD>
                                              : stream_kernel<KERNEL_SWAP>;
  launch(d, "starting a streaming kernel", chosen, blocks_for(sub->grid.nx, sub->rows, shape),
         threads_for(shape, WIDE), first, second, sub->pitch, sub->grid.nx, sub->rows,
         shape.height);
  return shape;
}
