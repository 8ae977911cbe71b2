// The one way to evaluate a quantity, for datasets, pictures, probes, lines, histories and norms.
#ifndef FLOWINIT_QUANTITY_H
#define FLOWINIT_QUANTITY_H

#define FORMULA_READS_FIELDS
#include "formula.h"
#include "time_step.h"

// NOT_REACHED if there is nothing to evaluate.
INLINE double time_of(const evaluation *e) { return e->clock ? e->clock->time : e->time; }

// In cells i, i + stride, ... of the subdomain's row j.
INLINE void evaluate_quantity(const flow_view *flow, const program *formulas, span code,
                              double time, int i, int stride, int j, double result[FORMULA_LANES]) {
  const subdomain *sub = flow->subdomain;
  points at = {{0}, cell_y(&sub->grid, sub->first_row + j, 0), time, i, stride, sub->first_row + j,
               flow};
  EACH_LANE at.x[lane] = cell_x(&sub->grid, i + lane * stride, 0);
  evaluate(formulas, code, &at, result);
}

#endif
