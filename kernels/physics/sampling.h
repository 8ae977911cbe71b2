// A quantity in single cells, and its mean over a picture's bins. A cell counts toward a bin by the
// share of the bin that it covers.
#ifndef FLOWINIT_SAMPLING_H
#define FLOWINIT_SAMPLING_H

#include "quantity.h"

INLINE double quantity_in_cell(const flow_view *flow, const evaluation *e, span code, int i,
                               int j) {
  double value;
  evaluate_quantity(flow, &e->formulas, code, time_of(e), i, 0, j, &value);
  return value;
}

INLINE double sampled_value(const flow_view *flow, const evaluation *e, cell_sample sample) {
  return sample.j < 0 || time_of(e) == NOT_REACHED
             ? 0
             : quantity_in_cell(flow, e, sample.code, sample.i, sample.j);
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

// What this subdomain's rows add to the mean.
INLINE double mean_over_bin(const flow_view *flow, const evaluation *e, span code, const binning *b,
                            int column, int row) {
  const bin_extent x = extent_of_bin(column, b->cells.width, b->columns);
  const bin_extent y = extent_of_bin(row, b->cells.height, b->rows);
  const int first_column = first_cell_of(x);
  double mean = 0;
  for (int m = first_cell_of(y); reaches_cell(y, m); m++) {
    const int j = b->cells.j + m - flow->subdomain->first_row;
    if (j < 0 || j >= flow->subdomain->rows)
      continue;
    double along_row = 0;
    for (int n = first_column; reaches_cell(x, n); n++) {
      const double share =
          b->leaves_out_solid
              ? gas_share(flow->subdomain, cell_offset(flow->subdomain, b->cells.i + n, j))
              : 1;
      if (share > 0)
        along_row +=
            share_of_bin(x, n) * (share * quantity_in_cell(flow, e, code, b->cells.i + n, j));
    }
    mean += share_of_bin(y, m) * along_row;
  }
  return mean;
}

#endif
