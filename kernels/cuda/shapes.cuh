// Runs a kernel of a common shape. It is compiled for each, with its line of kernel_list.h as the
// macros NAME, HEADER, OVER_CELLS or the like, GATE and FORMULA_LANES.
#include HEADER

#include "cuda/warps.cuh"

typedef OF_KERNEL(NAME, _arguments) arguments;

#if defined(OVER_CELLS)
// A thread's lanes are a block of threads apart, so that its accesses coalesce.
INLINE void run_my_share(const context *ctx, const arguments &a, const launch_shape &at) {
  const int i = blockIdx.x * at.shape.width + threadIdx.x, first = tile_row() * at.shape.height;
  for (int j = first; j < least_int(first + at.shape.height, at.cells.height) && i < at.cells.width;
       j++)
    NAME(ctx, &a, at.cells.i + i, at.cells.j + j);
}
#elif defined(OVER_ITEMS)
INLINE void run_my_share(const context *ctx, const arguments &a, const launch_shape &at) {
  const int n = blockIdx.x * WARP + threadIdx.x;
  if (n < at.cells.width)
    NAME(ctx, &a, n);
}
#else
static_assert(ROW_PARTS == WARP, "a thread makes one part of the row");

// A row's reductions are neighbouring blocks, so that memory is read once and the cache serves the
// rest.
INLINE void run_my_share(const context *ctx, const arguments &a, const launch_shape &at) {
  const int n = blockIdx.x, j = tile_row();
  if (j >= at.cells.height)
    return;
  OF_KERNEL(NAME, _part) part, other;
  NAME(ctx, &a, n, threadIdx.x, at.cells.j + j, &part);
  for (int half = WARP / 2; half > 0; half /= 2) {
    int64_t words[sizeof part / sizeof(int64_t)];
    memcpy(words, &part, sizeof part);
    UNROLL for (int64_t &word : words) word = __shfl_xor_sync(WHOLE_WARP, word, half);
    memcpy(&other, words, sizeof other);
    OF_KERNEL(NAME, _merge)(ctx, &a, n, &part, &other);
  }
  if (threadIdx.x == 0)
    a.results[(ptrdiff_t)n * at.cells.height + j] = part;
}
#endif

#ifdef AWAITS_ITSELF
// The kernel calls await_earlier_kernel() once it has done all that it can without. Few threads
// run, so each may have all the registers that it can use.
ENTRY(arguments, WARP, 1) {
  if (ADMITS_NEXT)
    admit_next_kernel();
  if (ctx->substep.is_correction) // the kernel ahead decides that gate
    await_earlier_kernel();
  if (GATE(ctx))
    run_my_share(ctx, a, at);
  await_earlier_kernel();
}
#else
ENTRY(arguments, CELL_THREADS) {
  if (!at.runs_beside)
    await_earlier_kernel();
  if (GATE(ctx))
    run_my_share(ctx, a, at);
  if (at.runs_beside) // the next kernel waits only for this one
    await_earlier_kernel();
}
#endif
