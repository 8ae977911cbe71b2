// Nothing but multiply-adds, as many as a core can overlap.
#include "cpu/tiles.h"
#include "math/real.h"

enum { CHAINS = 512 / sizeof(real) }; // eight of the widest vectors

VECTORIZED static void IN_PRECISION(run_chains)(const void *given, block cell) {
  const real factor = (real)0.5 * (real)cell.width;
  real values[CHAINS], sum = 0;
  for (int n = 0; n < CHAINS; n++)
    values[n] = (real)(cell.i + n);
  for (int link = 0; link < MULTIPLY_ADDS / CHAINS; link++)
    _Pragma("GCC unroll 16") for (int n = 0; n < CHAINS; n++) values[n] =
        fused(values[n], factor, factor);
  for (int n = 0; n < CHAINS; n++)
    sum += values[n];
  if (sum < 0) // never, but the compiler cannot know that
    *(real *)((const multiply_add_arguments *)given)->result = sum;
}

tile IN_PRECISION(cpu_multiply_add)(device *d, const context *ctx, const job *j) {
  (void)ctx;
  return for_each_tile(d, j->cells, (tile){1, 1}, IN_PRECISION(run_chains), j->arguments);
}
