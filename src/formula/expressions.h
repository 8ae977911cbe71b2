// The expressions within a formula's compiled code.
#ifndef FLOWINIT_FORMULA_EXPRESSIONS_H
#define FLOWINIT_FORMULA_EXPRESSIONS_H

#include "formula/subexpressions.h"

static inline bool gives_truth(opcode op) { return (op >= OP_LESS && op <= OP_OR) || op == OP_NOT; }

bool is_same_code(const instruction *code, span a, span b);
bool may_have_edges(const instruction *code, span formula);

// The parts of a formula that are true or false, or that ?: takes as such; but none from within a
// comparison, && or ||. Returns how many, which is less than the formula's length.
int find_conditions(const instruction *code, span formula, span *found);

#endif
