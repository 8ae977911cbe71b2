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

// Along one direction, in units in which a cell is `bins` long and a bin is `cells` long.
typedef struct {
  int64_t start, end;
  int cells, bins;
} bin_extent;

INLINE bin_extent extent_of_bin(int bin, int cells, int bins) {
  const bin_extent extent = {(int64_t)bin * cells, (int64_t)(bin + 1) * cells, cells, bins};
  return extent;
}

INLINE int first_cell_of(bin_extent b) { return (int)(b.start / b.bins); }
INLINE bool reaches_cell(bin_extent b, int n) { return (int64_t)n * b.bins < b.end; }

INLINE double share_of_bin(bin_extent b, int n) {
  const int64_t low = (int64_t)n * b.bins, high = low + b.bins;
  return (double)((high < b.end ? high : b.end) - (low > b.start ? low : b.start)) / b.cells;
}

typedef struct {
  evaluation when;
  span code;
  binning bins;
  double *means; // what this patch's rows add to each
} average_bins_arguments;

INLINE void average_bins(const context *ctx, const average_bins_arguments *a, int column, int row) {
  const binning *b = &a->bins;
  const bin_extent x = extent_of_bin(column, b->cells.width, b->columns);
  const bin_extent y = extent_of_bin(row, b->cells.height, b->rows);
  const int first_column = first_cell_of(x);
  double mean = 0;
  for (int m = first_cell_of(y); reaches_cell(y, m); m++) {
    const int j = b->cells.j + m - ctx->patch.first_row;
    if (j < 0 || j >= ctx->patch.rows)
      continue;
    double along_row = 0;
    for (int n = first_column; reaches_cell(x, n); n++) {
      const double share =
          b->leaves_out_solid ? gas_share(ctx, cell_offset(ctx, b->cells.i + n, j)) : 1;
      if (share > 0)
        along_row += share_of_bin(x, n) *
                     (share * quantity_in_cell(ctx, &a->when, a->code, b->cells.i + n, j, NULL));
    }
    mean += share_of_bin(y, m) * along_row;
  }
  a->means[(size_t)row * (size_t)b->columns + (size_t)column] = mean;
}

#endif
