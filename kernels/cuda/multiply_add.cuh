// Nothing but multiply-adds, as many as a multiprocessor can overlap. A block is one cell.
#include "cuda/warps.cuh"

constexpr int CHAINS = 8;

ENTRY(multiply_add_arguments, MAX_THREADS) {
  const real factor = (real)0.5 * at.shape.width;
  real values[CHAINS], sum = 0;
  UNROLL for (int n = 0; n < CHAINS; n++) values[n] = (real)(threadIdx.x + n);
#pragma unroll 32
  for (int link = 0; link < MULTIPLY_ADDS / MAX_THREADS / CHAINS; link++)
    UNROLL for (int n = 0; n < CHAINS; n++) values[n] = fused(values[n], factor, factor);
  UNROLL for (int n = 0; n < CHAINS; n++) sum += values[n];
  if (sum < 0) // never, but the compiler cannot know that
    *(real *)a.result = sum;
}
