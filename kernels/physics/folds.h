// A quantity's sum, least or greatest along a row, and a field's error there. A row is folded as
// REDUCTION_LANES interleaved parts, in the order of reduction.h. A NaN, once met, stays.
#ifndef FLOWINIT_FOLDS_H
#define FLOWINIT_FOLDS_H

#include "quantity.h"
#include "reduction.h"

INLINE double empty_fold(fold_kind kind) {
  return kind == FOLD_SUM ? 0 : kind == FOLD_MIN ? (double)INFINITY : -(double)INFINITY;
}

INLINE double folded(fold_kind kind, double so_far, double value) {
  if (kind == FOLD_SUM)
    return so_far + value;
  return (kind == FOLD_MIN ? value < so_far : value > so_far) || isnan(value) ? value : so_far;
}

// A sum counts a cell by its share of gas, and an extreme leaves out the solid ones.
INLINE double folded_cell(const subdomain *sub, fold_kind kind, double so_far, double value, int i,
                          int j) {
  const double share = i >= sub->grid.nx ? 0 : gas_share(sub, cell_offset(sub, i, j));
  return share > 0 ? folded(kind, so_far, kind == FOLD_SUM ? share * value : value) : so_far;
}

INLINE norms merged_norms(norms a, norms b) {
  const norms both = {a.l1 + b.l1, a.l2 + b.l2, folded(FOLD_MAX, a.linf, b.linf),
                      a.cells + b.cells};
  return both;
}

// `l2` is still squared.
INLINE norms norms_of(const subdomain *sub, double error, int i, int j) {
  const double share = i >= sub->grid.nx ? 0 : gas_share(sub, cell_offset(sub, i, j)),
               size = share > 0 ? fabs(error) : 0;
  const norms one = {share * size, share * (size * size), size, share};
  return one;
}

// The cell means of a formula, by Gauss-Legendre quadrature at 3 x 3 points, which is exact to
// degree 5: at 0 and +-sqrt(3/5) / 2 of a cell from its centre, with weights 8/18 and 5/18.
// Point values take the centre alone.
INLINE void gauss_means(const mesh *grid, const program *formulas, span code, bool is_pointwise,
                        points *at, double mean[FORMULA_LANES]) {
  const double node = 0.3872983346207417;
  double value[FORMULA_LANES];
  EACH_LANE mean[lane] = 0;
  for (int n = is_pointwise ? 4 : 0; n < (is_pointwise ? 5 : 9); n++) {
    const int across = n % 3 - 1, up = n / 3 - 1;
    EACH_LANE at->x[lane] = cell_x(grid, at->i + lane * at->i_stride, across * node);
    at->y = cell_y(grid, at->j, up * node);
    evaluate(formulas, code, at, value);
    EACH_LANE mean[lane] +=
        (is_pointwise ? 1 : (across ? 5.0 / 18 : 8.0 / 18) * (up ? 5.0 / 18 : 8.0 / 18)) *
        value[lane];
  }
}

// A cut cell's value is that at its centroid.
INLINE void take_centroids(const subdomain *sub, const program *formulas, span code, points *at,
                           int j, double exact[FORMULA_LANES]) {
  double value[FORMULA_LANES];
  for (int n = 0, i = at->i; n < FORMULA_LANES && i < sub->grid.nx; n++, i += at->i_stride) {
    const band_cell *c = band_cell_at(sub, cell_offset(sub, i, j));
    if (!is_cut(c))
      continue;
    EACH_LANE at->x[lane] = cell_x(&sub->grid, i, c->centroid[0]);
    at->y = cell_y(&sub->grid, at->j, c->centroid[1]);
    evaluate(formulas, code, at, value);
    EACH_LANE exact[lane] = lane == n ? value[0] : exact[lane];
  }
}

// Computed less exact, in cells i, i + stride, ... of the subdomain's row j.
INLINE void errors_in_cells(const flow_view *flow, const evaluation *e, const exact_field *exact,
                            int i, int stride, int j, double error[FORMULA_LANES]) {
  const subdomain *sub = flow->subdomain;
  points at = {{0}, 0, e->time, i, stride, sub->first_row + j, flow};
  const double *table = exact->table;
  if (!table)
    gauss_means(&sub->grid, &e->formulas, exact->code, exact->is_pointwise, &at, error);
  if (!table && sub->bodies.map)
    take_centroids(sub, &e->formulas, exact->code, &at, j, error);
  EACH_LANE {
    const int column = least_int(i + lane * stride, sub->grid.nx - 1);
    const double mean =
        table
            ? table[(ptrdiff_t)column * exact->column_stride + (ptrdiff_t)at.j * exact->row_stride]
            : error[lane];
    error[lane] = field_value(flow, exact->field, column, j) - mean;
  }
}

#endif
