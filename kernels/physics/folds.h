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

INLINE norms merged_norms(norms a, norms b) {
  const norms both = {a.l1 + b.l1, a.l2 + b.l2, folded(FOLD_MAX, a.linf, b.linf)};
  return both;
}

// `l2` is still squared.
INLINE norms norms_of(double error) {
  const norms one = {fabs(error), error * error, fabs(error)};
  return one;
}

// The cell means of a formula, by Gauss-Legendre quadrature at 3 x 3 points, which is exact to
// degree 5: at 0 and +-sqrt(3/5) / 2 of a cell from its centre, with weights 8/18 and 5/18.
INLINE void gauss_means(const mesh *grid, const program *formulas, span code, points *at,
                        double mean[FORMULA_LANES]) {
  const double node = 0.3872983346207417;
  double value[FORMULA_LANES];
  EACH_LANE mean[lane] = 0;
  for (int n = 0; n < 9; n++) {
    const int across = n % 3 - 1, up = n / 3 - 1;
    EACH_LANE at->x[lane] = cell_x(grid, at->i + lane * at->i_stride, across * node);
    at->y = cell_y(grid, at->j, up * node);
    evaluate(formulas, code, at, value);
    EACH_LANE mean[lane] +=
        (across ? 5.0 / 18 : 8.0 / 18) * (up ? 5.0 / 18 : 8.0 / 18) * value[lane];
  }
}

// Computed less exact, in cells i, i + stride, ... of the subdomain's row j.
INLINE void errors_in_cells(const flow_view *flow, const evaluation *e, const exact_field *exact,
                            int i, int stride, int j, double error[FORMULA_LANES]) {
  const subdomain *sub = flow->subdomain;
  points at = {{0}, 0, e->time, i, stride, sub->first_row + j, flow};
  if (!exact->table)
    gauss_means(&sub->grid, &e->formulas, exact->code, &at, error);
  EACH_LANE {
    const int column = least_int(i + lane * stride, sub->grid.nx - 1);
    const double mean = exact->table ? exact->table[(ptrdiff_t)column * exact->column_stride +
                                                    (ptrdiff_t)at.j * exact->row_stride]
                                     : error[lane];
    error[lane] = field_value(flow, exact->field, column, j) - mean;
  }
}

#endif
