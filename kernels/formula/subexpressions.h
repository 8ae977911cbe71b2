// The kinds of operation in a formula's code, and where the expressions within it start.
#ifndef FLOWINIT_FORMULA_SUBEXPRESSIONS_H
#define FLOWINIT_FORMULA_SUBEXPRESSIONS_H

#include "math/inline.h"

INLINE bool is_comparison(opcode op) { return op >= OP_LESS && op <= OP_NOT_EQUAL; }
INLINE bool is_unary(opcode op) { return op >= OP_SQUARE && (op < OP_POW || op > OP_ATAN2); }
INLINE bool is_selection(opcode op) { return op == OP_SELECT || op == OP_SELECT_LAST; }
INLINE bool is_clip(opcode op) { return op == OP_MIN || op == OP_MAX; }
INLINE bool has_steps(opcode op) { return op == OP_FLOOR || op == OP_MOD; }

// Of the machine's stack.
INLINE int change_of_depth(instruction next) {
  return next.op == OP_LOAD ? 1 : is_selection(next.op) ? -2 : -(next.operand == OPERAND_STACK);
}

INLINE span expression_before(const instruction *code, int end) {
  span found = {end, 0};
  for (int depth = 0; depth < 1; found.count++)
    depth += change_of_depth(code[--found.first]);
  return found;
}

#endif
