// The one way to evaluate a quantity, for datasets, pictures, probes, lines, histories and norms.
#ifndef FLOWINIT_FIELDS_QUANTITY_H
#define FLOWINIT_FIELDS_QUANTITY_H

#define FORMULA_READS_FIELDS
#include "formula/interpreter.h"
#include "scheme/time_step.h"

// NOT_REACHED if there is nothing to evaluate.
INLINE double time_of(const evaluation *e) { return e->clock ? e->clock->time : e->time; }

// In cells i, i + LANE_STRIDE, ... of the patch's row j. With a piece of cell i, the first result
// is that piece's.
INLINE void evaluate_quantity(const context *ctx, span code, double time, int i, int j,
                              const cut_piece *piece, double result[FORMULA_LANES]) {
  points at = {{0},         cell_y(&ctx->patch.grid, ctx->patch.first_row + j, 0),
               time,        i,
               LANE_STRIDE, ctx->patch.first_row + j,
               ctx};
  at.piece = piece;
  EACH_LANE at.x[lane] = cell_x(&ctx->patch.grid, i + lane * LANE_STRIDE, 0);
  evaluate(&ctx->parameters.formulas, code, &at, result);
}

#endif
