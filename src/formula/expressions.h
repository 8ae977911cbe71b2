// The expressions within a formula's compiled code.
#ifndef FLOWINIT_FORMULA_EXPRESSIONS_H
#define FLOWINIT_FORMULA_EXPRESSIONS_H

#include "abi/formulas.h"

static inline bool is_comparison(opcode op) { return op >= OP_LESS && op <= OP_NOT_EQUAL; }
static inline bool gives_truth(opcode op) { return (op >= OP_LESS && op <= OP_OR) || op == OP_NOT; }
static inline bool is_selection(opcode op) { return op == OP_SELECT || op == OP_SELECT_LAST; }
static inline bool is_clip(opcode op) { return op == OP_MIN || op == OP_MAX; }
static inline bool has_steps(opcode op) { return op == OP_FLOOR || op == OP_MOD; }

// Of the machine's stack.
int change_of_depth(instruction);

span expression_before(const instruction *code, int end);
bool is_same_code(const instruction *code, span a, span b);
bool may_have_edges(const instruction *code, span formula);

// The parts of a formula that are true or false, or that ?: takes as such; but none from within a
// comparison, && or ||. Returns how many, which is less than the formula's length.
int find_conditions(const instruction *code, span formula, span *found);

#endif
