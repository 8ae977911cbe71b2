// A quantity's means over blocks of whole cells. Each cell counts by its area, and for any quantity
// but the solid share itself, by its share of gas.
#ifndef FLOWINIT_FIELDS_COARSENING_H
#define FLOWINIT_FIELDS_COARSENING_H

#include "fields/sampling.h"

typedef struct {
  double sum, weight;
} weighted_sum;

INLINE weighted_sum with_row(weighted_sum so_far, weighted_sum row) {
  const weighted_sum both = {so_far.sum + row.sum, so_far.weight + row.weight};
  return both;
}

// A block with no gas has 0.
INLINE float mean_of_block(weighted_sum all) {
  return all.weight > 0 ? (float)(all.sum / all.weight) : 0;
}

// A block may lie on several ranks. They take blocks one row high, and keep the `sums`.
typedef struct {
  evaluation when;
  span code;
  tile shape;
  bool leaves_out_solid;
  float *means;
  weighted_sum *sums;
} coarsen_quantity_arguments;

INLINE void coarsen_quantity(const context *ctx, const coarsen_quantity_arguments *a, int column,
                             int row) {
  const mesh *grid = &ctx->patch.grid;
  weighted_sum all = {0, 0};
  for (int j = row * a->shape.height; j < (row + 1) * a->shape.height; j++) {
    weighted_sum own = {0, 0};
    for (int i = column * a->shape.width; i < (column + 1) * a->shape.width; i++) {
      const double weight = length_in_domain(grid, 0, i) *
                            length_in_domain(grid, 1, ctx->patch.first_row + j) *
                            (a->leaves_out_solid ? gas_share(ctx, cell_offset(ctx, i, j)) : 1);
      if (weight > 0)
        own.sum += weight * quantity_in_cell(ctx, &a->when, a->code, i, j, NULL);
      own.weight += weight;
    }
    all = with_row(all, own);
  }
  const ptrdiff_t at = (ptrdiff_t)row * (grid->nx / a->shape.width) + column;
  if (a->sums)
    a->sums[at] = all;
  else
    a->means[at] = mean_of_block(all);
}

#endif
