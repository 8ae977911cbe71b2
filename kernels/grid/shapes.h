// What the shapes of kernel_list.h give a kernel, on either processor.
//
// A call for column i takes FORMULA_LANES cells of its row: i, i + LANE_STRIDE, and so on. That
// spreads the cost of decoding a formula. Some lanes may lie past the row's end.
#ifndef FLOWINIT_GRID_SHAPES_H
#define FLOWINIT_GRID_SHAPES_H

#include "grid/grid.h"
#include "math/real.h"

#ifndef FORMULA_LANES
#define FORMULA_LANES 1
#endif
#ifndef LANE_STRIDE
#define LANE_STRIDE 1
#endif
#define EACH_LANE UNROLL for (int lane = 0; lane < FORMULA_LANES; lane++)

// A row is reduced as ROW_PARTS interleaved parts, which are then merged in a halving order, so
// that a sum has the same bits on any processor. A call makes OWN_PARTS of them, from the columns
// first, first + COLUMN_STEP, and so on. An OVER_ROWS kernel defines the type NAME_part, and
//
//     NAME(context, arguments, n, first, j, parts)    for reduction n of the block's width
//     NAME_merge(context, arguments, n, into, other)
//
// Its arguments have `results`, which gets every row of one reduction and then of the next.
enum { ROW_PARTS = 32 };
#ifdef __CUDACC__
enum { OWN_PARTS = 1 };
#else
enum { OWN_PARTS = ROW_PARTS };
#endif
enum { COLUMN_STEP = ROW_PARTS / OWN_PARTS };

#define JOINED(first, second) first##second
#define OF_KERNEL(name, suffix) JOINED(name, suffix) // expands its arguments first

// On a GPU the march, and every kernel of a common shape, may start before the one ahead of it has
// ended, which hides the gap between them. It must wait before it touches what that one does.
INLINE void admit_next_kernel(void) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

INLINE void await_earlier_kernel(void) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  admit_next_kernel();
}

// The same after reads that lay close to what it writes, which must leave the nearest cache.
INLINE void await_and_forget(void) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  __threadfence();
#endif
  admit_next_kernel();
}

// Into a GPU's L2 cache. The compiler moves a real load down to its use, which exposes its latency.
INLINE void prefetch(const void *address, bool wanted) {
#ifdef __CUDACC__
  if (wanted)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  (void)address, (void)wanted;
#endif
}

INLINE bool always(const context *ctx) { return (void)ctx, true; }

// Any number of threads may call these at once. The values are never negative or NaN, so they
// order as their bits do.
#ifdef __CUDACC__
INLINE void raise_to(double *maximum, double value) {
  if (!(value > *(volatile double *)maximum))
    return;
  // One atomic operation serves the warp: each lane that beats the best so far takes its place.
  const unsigned present = __activemask();
  int best = 0;
  for (unsigned better = present; better;) {
    best = __ffs(better) - 1;
    better = __ballot_sync(present, value > __shfl_sync(present, value, best));
  }
  if (threadIdx.x % 32 == best)
    atomicMax((unsigned long long *)maximum, (unsigned long long)__double_as_longlong(value));
}

INLINE void count_one(double *count) { atomicAdd(count, 1.0); }
#else
INLINE void raise_to(double *maximum, double value) {
  double seen;
  __atomic_load(maximum, &seen, __ATOMIC_RELAXED);
  while (value > seen && !__atomic_compare_exchange(maximum, &seen, &value, true, __ATOMIC_RELAXED,
                                                    __ATOMIC_RELAXED)) {
  }
}

INLINE void count_one(double *count) {
#pragma omp atomic
  *count += 1;
}
#endif

#endif
