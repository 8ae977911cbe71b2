// A pass of the filter with any weights w, of radius r:
//
//     u'(i, j) = sum over b and a, from -r to r, of w(a, b) u(i + a, j + b).
//
// The sum takes in one whole row at a time, from the lowest. So a kernel may gather a cell's rows,
// or hand each row to all the cells that need it, and get the same bits.
#ifndef FLOWINIT_FILTER_WEIGHTED_H
#define FLOWINIT_FILTER_WEIGHTED_H

#include "grid/grid.h"
#include "math/real.h"

enum { MAX_STENCIL_WIDTH = 2 * MAX_FILTER_RADIUS + 1 };

#ifdef __CUDACC__
#define UNROLL_STENCIL UNROLL
#elif defined(__clang__)
#define UNROLL_STENCIL _Pragma("clang loop unroll(full)")
#else
#define UNROLL_STENCIL _Pragma("GCC unroll 7")
#endif

typedef struct {
  real of[MAX_WEIGHTS];
} rounded_weights;

// Adds row b, where `row` points at its value in the cell's own column. The lowest starts the sum.
// Under mirrored weights, a kernel that hands a row on finds each pair and each row's part once.
INLINE real add_weighted_row(stencil_kind kind, int radius, const rounded_weights *weights, int b,
                             const real *row, real sum) {
  const int level = kind == STENCIL_MIRRORED && b > 0 ? -b : b;
  const real *w = &weights->of[(level + radius) * (2 * radius + 1) + radius];
  if (kind == STENCIL_MIRRORED) {
    real part = w[0] * row[0];
    UNROLL_STENCIL for (int a = 1; a <= radius; a++) part = fused(w[a], row[-a] + row[a], part);
    return b == -radius ? part : sum + part;
  }
  const int reach = kind == STENCIL_STAR && b != 0 ? 0 : radius;
  UNROLL_STENCIL for (int a = -reach; a <= reach; a++) {
    sum = b == -radius && a == -reach ? w[a] * row[a] : fused(w[a], row[a], sum);
  }
  return sum;
}

// One cell of one pass, the plain way.
INLINE real weighted_cell(stencil_kind kind, int radius, const rounded_weights *weights,
                          const context *ctx, const void *from, int i, int j) {
  real sum = 0, values[MAX_STENCIL_WIDTH] = {0};
  for (int b = -radius; b <= radius; b++) {
    const real *row = row_of(from, ctx->patch.pitch, any_row_inside(ctx, j + b));
    for (int a = -radius; a <= radius; a++)
      values[radius + a] = row[column_inside(ctx, i + a)];
    sum = add_weighted_row(kind, radius, weights, b, values + radius, sum);
  }
  return sum;
}

// What some cells of a row or column depend on, `depth` away: all of it but what a mirror gives.
INLINE span widened(const context *ctx, side low, span cells, int depth) {
  const int length = low == LEFT ? ctx->patch.grid.nx : ctx->patch.rows,
            end = cells.first + cells.count + depth;
  const int first = cells.first < depth && is_mirror(ctx, low) ? 0 : cells.first - depth;
  const span wider = {first,
                      (end > length && is_mirror(ctx, (side)(low + 1)) ? length : end) - first};
  return wider;
}

#endif
