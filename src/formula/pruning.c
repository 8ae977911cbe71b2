#include "pruning.h"

#include <string.h>

#include "formula/subexpressions.h"

// An expression on the stack. Its code runs from `first` to the next one's, or to the end.
typedef struct {
  bounds range;
  int first;
  int open_choices; // a comparison counts 1, and what may kink or jump 2
  uint64_t branch;
} term;

typedef struct {
  instruction *code;
  int length, depth;
  term stack[FORMULA_STACK + 2];
} pruner;

static uint64_t hashed(uint64_t so_far, uint64_t next) {
  return (so_far ^ so_far >> 29) * 0x9e3779b97f4a7c15U + next;
}

static void push(pruner *p, operand_kind operand, double constant, bounds range) {
  p->stack[p->depth++] = (term){range, p->length, 0, hashed(operand + 1, bits_of(constant))};
  p->code[p->length++] = (instruction){OP_LOAD, operand, constant};
}

static bool gives_truth(opcode op) {
  return is_comparison(op) || op == OP_AND || op == OP_OR || op == OP_NOT;
}

// NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
static int end_of(const pruner *p, const term *t) {
  return t + 1 == p->stack + p->depth ? p->length : t[1].first;
}

// Replaces the top `count` expressions by one of them.
static void keep_only(pruner *p, int count, const term *kept) {
  term *lowest = p->stack + p->depth - count;
  const int first = lowest->first, length = end_of(p, kept) - kept->first;
  memmove(p->code + first, p->code + kept->first, (size_t)length * sizeof *p->code);
  *lowest = *kept;
  lowest->first = first;
  p->length = first + length;
  p->depth -= count - 1;
}

// Replaces them by an operation on them.
static void combine(pruner *p, int count, opcode op, bounds range, int open_choices) {
  term *lowest = p->stack + p->depth - count;
  uint64_t branch = hashed(lowest->branch, 2 * op + range.may_be_nan);
  for (int n = 1; n < count; n++)
    branch = hashed(branch, lowest[n].branch);
  if (is_empty(range) || (range.low == range.high && !range.may_be_nan)) {
    p->length = lowest->first;
    p->depth -= count;
    push(p, OPERAND_CONSTANT, is_empty(range) ? (double)NAN : range.low, range);
    if (!is_empty(range) && !gives_truth(op) && op != OP_FLOOR) // only rounding has fixed it
      lowest->branch = branch;
    return;
  }
  if (count == 2 && lowest[1].first == p->length - 1)
    p->code[p->length - 1].op = op;
  else
    p->code[p->length++] = (instruction){op, count == 2 ? OPERAND_STACK : OPERAND_CONSTANT, 0};
  for (int n = 1; n < count; n++)
    lowest->open_choices += lowest[n].open_choices;
  lowest->range = range;
  lowest->open_choices += open_choices;
  lowest->branch = branch;
  p->depth -= count - 1;
}

static bool is_truth(const pruner *p, const term *t) {
  return gives_truth(p->code[end_of(p, t) - 1].op);
}

// Whether `own` alone gives the result.
static bool decides(const pruner *p, opcode op, const term *own, const term *other) {
  switch (op) {
  case OP_AND: return !holds(other->range, 0) && is_truth(p, own);
  case OP_OR: return !can_be_true(other->range) && is_truth(p, own);
  case OP_MIN: return !other->range.may_be_nan && own->range.high < other->range.low;
  case OP_MAX: return !other->range.may_be_nan && own->range.low > other->range.high;
  default: return false;
  }
}

static void take_binary(pruner *p, opcode op) {
  term *a = p->stack + p->depth - 2, *b = a + 1;
  if (decides(p, op, a, b) || decides(p, op, b, a)) {
    keep_only(p, 2, decides(p, op, a, b) ? a : b);
    return;
  }
  int open_choices = is_clip(op) ? 2 : 0;
  if (is_comparison(op))
    open_choices = a->range.may_be_nan || b->range.may_be_nan ? 2 : 1;
  if (op == OP_MOD && (b->range.low < b->range.high || passes(a->range, 0, b->range.low)))
    open_choices = 2;
  else if (op == OP_MOD)
    a->branch = hashed(a->branch, bits_of(floor(a->range.low / b->range.low)));
  combine(p, 2, op, applied(op, a->range, b->range), open_choices);
}

static void take_unary(pruner *p, opcode op) {
  const bounds a = p->stack[p->depth - 1].range;
  if (op == OP_ABS && a.low > 0)
    return;
  const opcode left = op == OP_ABS && a.high < 0 ? OP_NEGATE : op;
  combine(p, 1, left, applied(op, a, only(0)), left == OP_ABS || left == OP_FLOOR ? 2 : 0);
}

static void take_selection(pruner *p, opcode op) {
  const term *lowest = p->stack + p->depth - 3, *condition = op == OP_SELECT ? lowest : lowest + 1,
             *if_true = condition + 1, *if_false = op == OP_SELECT ? lowest + 2 : lowest;
  if (!can_be_true(condition->range) || !holds(condition->range, 0))
    keep_only(p, 3, can_be_true(condition->range) ? if_true : if_false);
  else
    combine(p, 3, op, either(if_true->range, if_false->range), 2);
}

pruned_formula prune(formula_code code, const double x[2], const double y[2], instruction *room) {
  pruner p;
  p.code = room;
  p.length = p.depth = 0;
  for (const instruction *next = code.code; next < code.code + code.length; next++) {
    const double *range = next->operand == OPERAND_X ? x : y;
    if (is_selection(next->op)) {
      take_selection(&p, next->op);
    } else if (is_unary(next->op)) {
      take_unary(&p, next->op);
    } else {
      if (next->operand != OPERAND_STACK)
        push(&p, next->operand, next->constant,
             next->operand == OPERAND_CONSTANT ? only(next->constant)
                                               : interval(range[0], range[1]));
      if (next->op != OP_LOAD)
        take_binary(&p, next->op);
    }
  }
  return (pruned_formula){
      {room, p.length}, coverage_of(p.stack->range), p.stack->open_choices <= 1, p.stack->branch};
}
// NOLINTEND(clang-analyzer-core.*)
