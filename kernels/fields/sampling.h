// A quantity in single cells, and its mean over a picture's bins. A cell counts toward a bin by the
// share of the bin that it covers.
#ifndef FLOWINIT_FIELDS_SAMPLING_H
#define FLOWINIT_FIELDS_SAMPLING_H

#include "fields/quantity.h"

INLINE double quantity_in_cell(const context *ctx, const evaluation *e, span code, int i, int j,
                               const cut_piece *piece) {
  double value;
  evaluate_quantity(ctx, code, time_of(e), i, j, piece, &value);
  return value;
}

typedef struct {
  evaluation when;
  const cell_sample *samples;
  double *values;
} sample_cells_arguments;

INLINE void sample_cells(const context *ctx, const sample_cells_arguments *a, int n) {
  const cell_sample sample = a->samples[n];
  a->values[n] = 0;
  if (sample.j < 0 || time_of(&a->when) == NOT_REACHED)
    return;
  const cut_piece *first = piece_at(ctx, cell_offset(ctx, sample.i, sample.j));
  a->values[n] = quantity_in_cell(ctx, &a->when, sample.code, sample.i, sample.j,
                                  is_split(first) ? first + sample.rank : NULL);
}

// Along one axis. Without a range, its unit makes the edges of all cells and bins whole numbers.
typedef struct {
  int axis, first, end; // of the grid's cells
  double low, high;
  double cell; // its length in that unit; or 0
} bin_extent;

INLINE bin_extent extent_of_bin(const mesh *grid, const binning *b, int axis, int bin) {
  const double *range = b->range[axis];
  const int bins = axis ? b->rows : b->columns, start = axis ? b->cells.j : b->cells.i,
            cells = axis ? b->cells.height : b->cells.width;
  if (range[0] < range[1]) {
    const double low = range[0] + (range[1] - range[0]) * bin / bins,
                 high = range[0] + (range[1] - range[0]) * (bin + 1) / bins;
    const bin_extent in_range = {axis, cell_holding(grid, axis, low),
                                 cell_holding(grid, axis, high) + 1, low, high};
    return in_range;
  }
  const int64_t low = (int64_t)start * bins + (int64_t)bin * cells, high = low + cells;
  const bin_extent even = {axis,        (int)(low / bins), (int)((high + bins - 1) / bins),
                           (double)low, (double)high,      (double)bins};
  return even;
}

INLINE double share_of_bin(const mesh *grid, const bin_extent *b, int n) {
  const double low = b->cell > 0 ? n * b->cell : offset_along(grid, b->axis, n, -0.5),
               high = b->cell > 0 ? low + b->cell : offset_along(grid, b->axis, n, 0.5);
  return (fmin(high, b->high) - fmax(low, b->low)) / (b->high - b->low);
}

typedef struct {
  evaluation when;
  span code;
  binning bins;
  double *means; // what this patch's rows add to each
} average_bins_arguments;

INLINE void average_bins(const context *ctx, const average_bins_arguments *a, int column, int row) {
  const binning *b = &a->bins;
  const mesh *grid = &ctx->patch.grid;
  const bin_extent x = extent_of_bin(grid, b, 0, column), y = extent_of_bin(grid, b, 1, row);
  double mean = 0;
  for (int m = y.first; m < y.end; m++) {
    const int j = m - ctx->patch.first_row;
    if (j < 0 || j >= ctx->patch.rows)
      continue;
    double along_row = 0;
    for (int i = x.first; i < x.end; i++) {
      const double share = b->leaves_out_solid ? gas_share(ctx, cell_offset(ctx, i, j)) : 1;
      if (share > 0)
        along_row += share_of_bin(grid, &x, i) *
                     (share * quantity_in_cell(ctx, &a->when, a->code, i, j, NULL));
    }
    mean += share_of_bin(grid, &y, m) * along_row;
  }
  a->means[(size_t)row * (size_t)b->columns + (size_t)column] = mean;
}

#endif
