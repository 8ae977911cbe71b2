#include "formula_edges.h"

static bool is_condition(opcode op) { return (op >= OP_LESS && op <= OP_OR) || op == OP_NOT; }
static bool is_selection(opcode op) { return op == OP_SELECT || op == OP_SELECT_LAST; }

bool has_conditions(const program *formulas, span code) {
  for (int n = code.first; n < code.first + code.count; n++)
    if (is_condition(formulas->code[n].op) || is_selection(formulas->code[n].op))
      return true;
  return false;
}

static uint64_t bit_of(edge_bits *bits, const instruction *condition) {
  int n = 0;
  while (bits && n < bits->count && bits->conditions[n] != condition)
    n++;
  if (bits && n == bits->count && n < EDGE_BITS - 1)
    bits->conditions[bits->count++] = condition;
  return 1ULL << n;
}

// A truth that is the same all over the box hides the edges of what it was made from.
INLINE box_value as_truth(box_value made, const instruction *condition, const formula_box *box) {
  const bounds range = made.range;
  if (is_empty(range) || (range.low == range.high && !range.may_be_nan))
    return (box_value){range, false, {0, is_empty(range) ? 3 : range.low == 0 ? 1 : 2}};
  return (box_value){
      range, false, {made.branching.edges | (made.varies ? bit_of(box->bits, condition) : 0)}};
}

box_value chosen_by(box_value condition, box_value if_true, box_value if_false) {
  if (can_be_true(condition.range) && holds(condition.range, 0))
    return (box_value){
        either(if_true.range, if_false.range),
        if_true.varies || if_false.varies,
        {condition.branching.edges | if_true.branching.edges | if_false.branching.edges}};
  box_value chosen = can_be_true(condition.range) ? if_true : if_false;
  chosen.branching = both_of(chosen.branching, condition.branching);
  return chosen;
}

INLINE box_value operand_of(const program *formulas, const instruction *next,
                            const formula_box *box) {
  switch (next->operand) {
  case OPERAND_CONSTANT: return (box_value){only(next->constant)};
  case OPERAND_X: return (box_value){interval(box->x[0], box->x[1]), true};
  case OPERAND_Y: return (box_value){interval(box->y[0], box->y[1]), true};
  case OPERAND_RANDOM:
    return (box_value){box->is_in_cell
                           ? only(random_in_cell(formulas->seed, next->constant, box->i, box->j))
                           : interval(0, 1)};
  case OPERAND_FIELD: return box->read_field(box->state, (int)next->constant);
  default: return (box_value){anything()};
  }
}

INLINE box_value combined(const instruction *next, box_value a, box_value b,
                          const formula_box *box) {
  const box_value made = {applied(next->op, a.range, b.range), a.varies || b.varies,
                          both_of(a.branching, b.branching)};
  return is_condition(next->op) ? as_truth(made, next, box) : made;
}

// The machine is that of formula/interpreter.h.
box_value bound_formula(const program *formulas, span code, const formula_box *box) {
  box_value stack[FORMULA_STACK + 1], result = {interval(0, 0)};
  int depth = 0;
  for (const instruction *next = formulas->code + code.first;
       next < formulas->code + code.first + code.count; next++) {
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
    if (next->op == OP_LOAD) {
      stack[depth++] = result;
      result = operand_of(formulas, next, box);
    } else if (is_selection(next->op)) {
      depth -= 2;
      box_value test = stack[depth + (next->op == OP_SELECT_LAST)];
      test.range = truth(holds(test.range, 0), can_be_true(test.range));
      test = as_truth(test, next, box);
      result = next->op == OP_SELECT ? chosen_by(test, stack[depth + 1], result)
                                     : chosen_by(test, result, stack[depth]);
    } else if (next->operand == OPERAND_STACK) {
      result = combined(next, stack[--depth], result, box);
    } else {
      result = combined(next, result, operand_of(formulas, next, box), box);
    }
    // NOLINTEND(clang-analyzer-core.*)
  }
  return result;
}

box_value bound_condition(const program *formulas, span code, const formula_box *box) {
  box_value found = bound_formula(formulas, code, box);
  const bounds range = found.range;
  if (!is_empty(range))
    found.range = (bounds){!holds(range, 0), range.low != 0 || range.high != 0, range.may_be_nan};
  return as_truth(found, formulas->code + code.first, box);
}
