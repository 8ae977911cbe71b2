// How the GPU's kernels divide a grid, which both they and their launcher must know. `wide` is the
// number of cells in the widest load or store, of 16 bytes.
#ifndef FLOWINIT_CUDA_TILES_H
#define FLOWINIT_CUDA_TILES_H

#include "abi/tuned.h"

#ifdef __CUDACC__
#define CONSTANT constexpr __device__
#else
#define CONSTANT static inline
#endif

enum {
  WARP = 32,
  MAX_THREADS = 1024,
  CELL_THREADS = 128, // in a block of an OVER_CELLS kernel
  ONCE_THREADS = 512, // at most, for one pass of the filter
  FILTER_WARPS = 8,   // at most, for several
  BLOCKED_CELLS = 4,  // of a row, in each thread of a named stencil
  BATCH = 3,          // rows; after three, its pipeline's registers are back in their roles
  EXCHANGE_LINE = 80, // pairs of cells: see filter_edge.cuh
  DEEPEST_REACH = 12, // of a sweep with any weights
  FRAME_PIECE = 56,
  FRAME_THREADS = 256
};

// The last argument of every kernel.
typedef struct {
  block cells;
  tile shape;     // of a thread block's cells
  unsigned pitch; // the patch's, in a form that saves instructions
  bool runs_beside;
} launch_shape;

// One flow's part in a merged launch.
typedef struct {
  unsigned context, arguments; // offsets in the crew's buffer
  tile blocks;
  launch_shape at;
} merged_part;

// The filter's arguments, with weights that need no conversion.
typedef struct {
  const void *from;
  void *to;
  int passes;
  union {
    float in_single[MAX_WEIGHTS];
    double in_double[MAX_WEIGHTS];
  } weights;
} sweep_arguments;

// A thread of the march holds 8 bytes of a row. The margin on each side of a warp's strip only
// feeds the columns that it produces.
CONSTANT int march_margin(scheme_kind kind, int wide) {
  return kind == SCHEME_WENO5 ? 2 + wide / 2 : 2;
}
CONSTANT int march_strip(scheme_kind kind, int wide) {
  return WARP * wide / 2 - 2 * march_margin(kind, wide);
}

// Several passes of a named stencil. A strip several warps wide drops a smaller share of its
// columns. Double precision lacks the registers for that, and the bandwidth to shared memory.
CONSTANT bool joins_warps(int wide) { return wide == 4; }
CONSTANT int aligned_up(int columns, int wide) { return (columns + wide - 1) / wide * wide; }
CONSTANT int blocked_strip(int passes, int warps, int wide) {
  return warps * WARP * BLOCKED_CELLS - aligned_up(2 * passes, wide);
}
// Each warp of a strip ends one batch after the warp to its west.
CONSTANT int batch_count(int passes, int warps, int height) {
  return (height + 2 * passes + BATCH - 1) / BATCH + warps - 1;
}

// The same with any weights, where `reach` columns go wrong on each side.
CONSTANT int weighted_strip(int reach, int wide) {
  return 2 * (WARP * wide - aligned_up(reach, wide));
}
// The rows that a thread makes at once.
CONSTANT int weighted_rows(int radius) { return radius == 1 ? 3 : 4; }

#endif
