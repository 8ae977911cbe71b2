// The formula interpreter, always in double precision. It works on FORMULA_LANES points of one
// row at a time.
#ifndef FLOWINIT_FORMULA_INTERPRETER_H
#define FLOWINIT_FORMULA_INTERPRETER_H

#include "formula/given_state.h"
#include "formula/noise.h"
#include "grid/field_values.h"
#include "grid/shapes.h"
#include "math/random.h"
#include "routine/operations.h"

typedef struct {
  double x[FORMULA_LANES], y, t;
  int i, i_stride, j;  // lane n lies in cell (i + n * i_stride, j) of the whole grid
  const context *flow; // only where the includer has defined FORMULA_READS_FIELDS
  // Elsewhere, for formulas that read the state so far: its POINT_VALUES in each lane.
  const double (*states)[POINT_VALUES];
  const gas_mixture *gases;
  const cut_piece *piece; // with `flow`: if not NULL, every lane reads this one's fields
} points;

#ifndef __CUDACC__
VECTOR_ROUTINE void apply_to_lanes(opcode op, double a[FORMULA_LANES],
                                   const double b[FORMULA_LANES]) {
  apply_function(op, FORMULA_LANES, a, b);
}
#endif

// a = a op b.
INLINE void apply(opcode op, double a[FORMULA_LANES], const double b[FORMULA_LANES]) {
#define RESULT(expression)                                                                         \
  EACH_LANE {                                                                                      \
    const double p = a[lane], q = b[lane];                                                         \
    (void)p, (void)q;                                                                              \
    a[lane] = (expression);                                                                        \
  }                                                                                                \
  break;
#define CASE(op, expression)                                                                       \
  case op: RESULT(expression)
  switch (op) {
    CASE(OP_LOAD, q)
    PLAIN_OPERATIONS(CASE)
#ifdef __CUDACC__
  default: RESULT(function_value(op, p, q))
#else
  default: apply_to_lanes(op, a, b);
#endif
  }
#undef CASE
#undef RESULT
}

INLINE double *row_of_map(const context *ctx, int n, int j) {
  return ctx->patch.maps + ((ptrdiff_t)n * ctx->patch.rows + j) * ctx->patch.grid.nx;
}

// Lanes past the row's end reread its last cell.
INLINE void read_field_operand(instruction next, const points *at, double operand[FORMULA_LANES]) {
  const context *ctx = at->flow;
  const int j = at->j - ctx->patch.first_row;
  int i[FORMULA_LANES];
  EACH_LANE i[lane] = least_int(at->i + lane * at->i_stride, ctx->patch.grid.nx - 1);
  if (next.operand == OPERAND_MAP) {
    EACH_LANE operand[lane] = row_of_map(ctx, (int)next.constant,
                                         j)[at->piece ? column_of_piece(ctx, at->piece) : i[lane]];
  } else if (next.operand != OPERAND_FIELD) {
    EACH_LANE operand[lane] = field_derivative(
        ctx, (int)next.constant, at->piece ? column_of_piece(ctx, at->piece) : i[lane], j,
        at->piece, next.operand == OPERAND_FIELD_DY);
  } else if (at->piece) {
    const double value = field_value_at(ctx, (int)next.constant, at->piece->at, at->piece->cell);
    EACH_LANE operand[lane] = value;
  } else if (next.constant < STATE_SIZE) {
    EACH_LANE operand[lane] =
        *value_at(&ctx->patch.planes, (int)next.constant, cell_offset(ctx, i[lane], j));
  } else if (next.constant == PRESSURE) { // with no branch between them, the lanes' loads overlap
    EACH_LANE operand[lane] = field_value(ctx, PRESSURE, i[lane], j);
  } else {
    EACH_LANE operand[lane] = field_value(ctx, (int)next.constant, i[lane], j);
  }
}

// The compiler has checked that the stack is deep enough.
VECTOR_ROUTINE void evaluate(const program *formulas, span code, const points *at,
                             double result[FORMULA_LANES]) {
  double stack[FORMULA_STACK][FORMULA_LANES], operand[FORMULA_LANES];
  int depth = 0;
  // Most formulas are a single number, which then never enters the loop.
  const bool starts_constant =
      code.count > 0 && formulas->code[code.first].operand == OPERAND_CONSTANT;
  EACH_LANE result[lane] = starts_constant ? formulas->code[code.first].constant : 0;
  for (int n = starts_constant; n < code.count; n++) {
    const instruction next = formulas->code[code.first + n];
    if (next.op == OP_LOAD && n > 0) {
      EACH_LANE stack[depth][lane] = result[lane];
      depth++;
    }
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
    if (next.op == OP_SELECT) {
      depth -= 2;
      EACH_LANE result[lane] = stack[depth][lane] != 0 ? stack[depth + 1][lane] : result[lane];
      continue;
    }
    if (next.op == OP_SELECT_LAST) {
      depth -= 2;
      EACH_LANE result[lane] = stack[depth + 1][lane] != 0 ? result[lane] : stack[depth][lane];
      continue;
    }
    if (next.operand == OPERAND_CONSTANT) {
      EACH_LANE operand[lane] = next.constant;
    } else if (next.operand == OPERAND_X) {
      EACH_LANE operand[lane] = at->x[lane];
    } else if (next.operand == OPERAND_STACK) {
      depth--;
      EACH_LANE operand[lane] = result[lane];
      EACH_LANE result[lane] = stack[depth][lane];
#ifdef FORMULA_READS_FIELDS
    } else if (next.operand >= OPERAND_FIELD) {
      read_field_operand(next, at, operand);
#else
    } else if (at->states && next.operand == OPERAND_FIELD) {
      EACH_LANE operand[lane] = field_of_state(at->gases, at->states[lane], (int)next.constant);
#endif
    } else if (next.operand == OPERAND_NOISE) {
      evaluate_noise(noise_of_call(formulas, next.constant), at->x, at->y, operand);
    } else if (next.operand == OPERAND_RANDOM) {
      EACH_LANE operand[lane] =
          random_in_cell(formulas->seed, next.constant, at->i + lane * at->i_stride, at->j);
    } else {
      EACH_LANE operand[lane] = next.operand == OPERAND_Y ? at->y : at->t;
    }
    // NOLINTEND(clang-analyzer-core.*)
    apply(next.op, result, operand);
  }
}

#endif
