// Whether the flow varies along x, and along y. An axis along which it does not needs no margins.
#ifndef FLOWINIT_FIELDS_VARIATION_H
#define FLOWINIT_FIELDS_VARIATION_H

#include "scheme/sources.h"

typedef struct {
  double *varies; // for each axis; raised to 1
} find_variation_arguments;

// The row below the patch must be current.
INLINE void find_variation(const context *ctx, const find_variation_arguments *a, int i, int j) {
  const ptrdiff_t at = cell_offset(ctx, i, j),
                  before[] = {cell_offset(ctx, i - (i > 0), j),
                              cell_offset(ctx, i, j - (ctx->patch.first_row + j > 0))};
  for (int axis = 0; axis < 2; axis++) {
    bool differs = false;
    EACH_CONSERVED(mixture_at(ctx)) {
      const real *plane = value_at(&ctx->patch.planes, conserved_field(v), 0);
      differs |= plane[at] != plane[before[axis]];
    }
    if (differs)
      raise_to(&a->varies[axis], 1);
  }
}

#endif
