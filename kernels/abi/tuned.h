// The arguments of the kernels that each processor has its own tuned code for.
#ifndef FLOWINIT_ABI_TUNED_H
#define FLOWINIT_ABI_TUNED_H

#include "abi/context.h"

typedef no_arguments march_arguments;
enum { MAX_STRIP = 512 }; // cells across a CPU's tile of the march

// `is_plain` asks for the baseline, with one cell to a thread.
typedef struct {
  shock_tube tube;
  bool is_plain;
} fill_shock_tube_arguments;

// One sweep through memory. `passes` is a number that the back end's filter_depth gave, and above 1
// only if their reach is within the patch's rows and, for a stencil with no name, its columns.
typedef struct {
  const void *from;
  void *to;
  filter_stencil stencil;
  int passes;
  bool is_plain;
} filter_arguments;

// The benchmark's fill (a), copy (b = a), add (a += b) and swap; and BabelStream's triad
// (c = a + 0.4 b) and dot, which adds the sum of a b to the double at c.
typedef enum {
  STREAM_FILL,
  STREAM_COPY,
  STREAM_ADD,
  STREAM_SWAP,
  STREAM_TRIAD,
  STREAM_DOT
} stream_kind;
#define TRIAD_SCALAR 0.4

typedef struct {
  stream_kind kind;
  void *a, *b, *c;
} stream_arguments;

// Each cell launched makes MULTIPLY_ADDS and nothing else. One may write a value.
enum { MULTIPLY_ADDS = 1 << 26 };

typedef struct {
  void *result;
} multiply_add_arguments;

#endif
