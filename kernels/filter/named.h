// The filter's three stencils. A pass replaces each value by a weighted mean of the nine round it:
//
//     neighbors  1 1 1 / 8        box  1 1 1 / 9        binomial  1 2 1 / 16
//                1 0 1                 1 1 1                      2 4 2
//                1 1 1                 1 1 1                      1 2 1
#ifndef FLOWINIT_FILTER_NAMED_H
#define FLOWINIT_FILTER_NAMED_H

#include "grid/grid.h"
#include "math/real.h"

// Each argument points at the middle of three values in a row. Opposite neighbours are added
// first, so mirroring or transposing the grid changes no bit. That also makes a mirrored halo n
// deep equal to repeating the edge cell on each of n passes. Each stencil keeps a constant exactly.
INLINE real smoothed(stencil_kind stencil, const real *south, const real *row, const real *north) {
  const real edges = (row[-1] + row[1]) + (south[0] + north[0]);
  const real corners = (south[-1] + north[1]) + (south[1] + north[-1]);
  if (stencil == STENCIL_NEIGHBORS)
    return (edges + corners) * (real)0.125;
  if (stencil == STENCIL_BOX) // as a correction, so that the rounding of 1/9 cannot move the total
    return fused(fused(-8, row[0], edges + corners), (real)(1.0 / 9), row[0]);
  return fused(2, edges, fused(4, row[0], corners)) * (real)0.0625;
}

// One cell of one pass, the plain way.
INLINE real smoothed_cell(stencil_kind stencil, const context *ctx, const void *from, int i,
                          int j) {
  real around[3][3];
  UNROLL for (int up = 0; up < 3; up++) {
    const real *row = row_of(from, ctx->patch.pitch, row_inside(ctx, j + up - 1));
    UNROLL for (int n = 0; n < 3; n++) around[up][n] = row[column_inside(ctx, i + n - 1)];
  }
  return smoothed(stencil, around[0] + 1, around[1] + 1, around[2] + 1);
}

#endif
