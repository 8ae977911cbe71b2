#include "graph.h"

#include <string.h>

#include "expressions.h"
#include "formula/interpreter.h"
#include "formula/subexpressions.h"

static bool is_leaf(const node *n) { return is_constant(n) || n->kind == VARIABLE; }

static bool commutes(opcode op) { return op == OP_ADD || op == OP_MULTIPLY; }

static int greatest(int a, int b) { return a > b ? a : b; }

// The order in which code takes a node's arguments: the one that needs the least stack.
typedef struct {
  const node *arguments[3];
  opcode op;
  int depth;
} code_order;

static code_order order_of(const node *n) {
  const node *a = n->arguments[0], *b = n->arguments[1], *c = n->arguments[2];
  if (!b)
    return (code_order){{a}, n->op, a ? a->depth : 0};
  if (c) {
    const int in_turn = greatest(a->depth, greatest(b->depth + 1, c->depth + 2)),
              false_first = greatest(c->depth, greatest(a->depth + 1, b->depth + 2));
    return in_turn <= false_first ? (code_order){{a, b, c}, OP_SELECT, in_turn}
                                  : (code_order){{c, a, b}, OP_SELECT_LAST, false_first};
  }
  const bool swaps = commutes(n->op) && (is_leaf(a) || b->depth > a->depth);
  const node *first = swaps ? b : a, *second = swaps ? a : b;
  return (code_order){
      {first, second}, n->op, greatest(first->depth, is_leaf(second) ? 0 : second->depth + 1)};
}

static bool is_same_node(const node *a, const node *b) {
  return a->kind == b->kind && a->op == b->op && a->operand == b->operand &&
         bits_of(a->value) == bits_of(b->value) && a->arguments[0] == b->arguments[0] &&
         a->arguments[1] == b->arguments[1] && a->arguments[2] == b->arguments[2];
}

static node *interned(graph *g, node wanted) {
  uint64_t hash = scrambled(bits_of(wanted.value)) + wanted.op;
  EACH_ARGUMENT(&wanted) { hash = scrambled(hash) + (uint64_t)wanted.arguments[k]->number; }
  node **bucket = &g->buckets[hash % GRAPH_BUCKETS];
  for (node *n = *bucket; n; n = n->next_in_bucket)
    if (is_same_node(n, &wanted))
      return n;
  for (int k = 0; k < 3 && wanted.arguments[k] && wanted.kind != FACTOR; k++) {
    wanted.depends |= wanted.arguments[k]->depends;
    wanted.inputs |= wanted.arguments[k]->inputs;
  }
  wanted.depth = order_of(&wanted).depth;
  wanted.number = g->count++;
  wanted.next_in_bucket = *bucket;
  *bucket = pool_allocate(g->pool, sizeof wanted);
  **bucket = wanted;
  return *bucket;
}

node *number(graph *g, double value) { return interned(g, (node){NUMBER, .value = value}); }

node *literal(graph *g, double value) {
  return interned(g, (node){isfinite(value) ? LITERAL : NUMBER, .value = value});
}

node *input(graph *g, int which) {
  return interned(g, (node){INPUT, .value = which, .depends = ON_INPUTS, .inputs = 1U << which});
}

node *wrapped(graph *g, node_kind kind, node *n) {
  return is_constant(n) ? n : interned(g, (node){kind, .arguments = {n}});
}

static node *folded(graph *g, opcode op, const node *a, const node *b) {
  double value = a->value;
  if (op == OP_RECIPROCAL || op == OP_RAISE)
    value = op == OP_RECIPROCAL ? 1 / value : b->value > value ? b->value : value;
  else
    apply(op, &value, &b->value);
  return a->kind == LITERAL && b->kind == LITERAL ? literal(g, value) : number(g, value);
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference): it cannot know how many arguments a node has
node *unary(graph *g, opcode op, node *a) {
  return is_constant(a) ? folded(g, op, a, a)
         : op == OP_NEGATE && has_op(a, OP_NEGATE)
             ? a->arguments[0]
             : interned(g, (node){OPERATION, op, .arguments = {a}});
}

// A config's 1 stays, so that the routine is the same for any other value.
static bool is_one(const node *n) { return n->kind == LITERAL && n->value == 1; }

static node *simplified(graph *g, opcode op, node *a, node *b) {
  switch (op) {
  case OP_ADD: return is_zero(a) ? b : is_zero(b) ? a : NULL;
  case OP_SUBTRACT:
    return a == b ? literal(g, 0) : is_zero(b) ? a : is_zero(a) ? unary(g, OP_NEGATE, b) : NULL;
  case OP_MULTIPLY:
    return is_zero(a) || is_zero(b) ? literal(g, 0)
           : is_one(a)              ? b
           : is_one(b)              ? a
           : a == b                 ? unary(g, OP_SQUARE, a)
                                    : NULL;
  case OP_DIVIDE:
    return is_zero(a) || is_one(b) ? a : a == b && a->is_positive ? literal(g, 1) : NULL;
  case OP_AND: return is_zero(a) || is_zero(b) ? literal(g, 0) : NULL;
  case OP_RAISE: return is_zero(b) || a == b ? a : NULL; // it is used on squares
  default: return NULL;
  }
}

node *binary(graph *g, opcode op, node *a, node *b) {
  if (is_constant(a) && is_constant(b))
    return folded(g, op, a, b);
  node *simpler = simplified(g, op, a, b);
  const bool swaps = commutes(op) && a->number > b->number;
  return simpler ? simpler
                 : interned(g, (node){OPERATION, op, .arguments = {swaps ? b : a, swaps ? a : b}});
}

node *selection(graph *g, node *condition, node *if_true, node *if_false) {
  if (is_constant(condition))
    return condition->value != 0 ? if_true : if_false;
  return if_true == if_false || (is_zero(if_true) && is_zero(if_false))
             ? if_true
             : interned(g,
                        (node){OPERATION, OP_SELECT, .arguments = {condition, if_true, if_false}});
}

node *rebuilt(graph *g, const node *n, node *const arguments[3]) {
  return n->kind != OPERATION ? wrapped(g, n->kind, arguments[0])
         : n->arguments[2]    ? selection(g, arguments[0], arguments[1], arguments[2])
         : n->arguments[1]    ? binary(g, n->op, arguments[0], arguments[1])
                              : unary(g, n->op, arguments[0]);
}
// NOLINTEND(clang-analyzer-core.NullDereference)

static node *node_of_operand(graph *g, instruction next, node *const *fields) {
  return next.operand == OPERAND_CONSTANT ? number(g, next.constant)
         : next.operand == OPERAND_FIELD
             ? fields[(int)next.constant]
             : interned(g, (node){VARIABLE, .operand = next.operand, .value = next.constant,
                                  .depends = next.operand == OPERAND_T ? ON_TIME : ON_PLACE});
}

// The machine is that of formula/interpreter.h.
node *node_of_code(graph *g, const instruction *code, span formula, node *const *fields) {
  node *stack[FORMULA_STACK + 1], *result = literal(g, 0);
  int depth = 0;
  // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
  for (int n = formula.first; n < formula.first + formula.count; n++) {
    const instruction next = code[n];
    if (next.op == OP_LOAD) {
      stack[depth++] = result;
      result = node_of_operand(g, next, fields);
    } else if (is_selection(next.op)) {
      depth -= 2;
      result = next.op == OP_SELECT ? selection(g, stack[depth], stack[depth + 1], result)
                                    : selection(g, stack[depth + 1], result, stack[depth]);
    } else if (is_unary(next.op)) {
      result = unary(g, next.op, result);
    } else {
      result = next.operand == OPERAND_STACK
                   ? binary(g, next.op, stack[--depth], result)
                   : binary(g, next.op, result, node_of_operand(g, next, fields));
    }
  }
  // NOLINTEND(clang-analyzer-core.*)
  return result;
}

typedef struct {
  instruction *code;
  int length;
} growing_code;

static void emit(graph *g, opcode op, operand_kind operand, double constant, growing_code *to) {
  to->code = pool_grow(g->pool, to->code, (size_t)to->length, sizeof *to->code);
  to->code[to->length++] = (instruction){op, operand, constant};
}

static void emit_node(graph *g, const node *n, growing_code *to) {
  if (is_leaf(n)) {
    emit(g, OP_LOAD, n->operand, n->value, to);
    return;
  }
  const code_order order = order_of(n);
  const node *second = order.arguments[2] ? NULL : order.arguments[1];
  if (second && is_leaf(second)) {
    emit_node(g, order.arguments[0], to);
    emit(g, order.op, second->operand, second->value, to);
    return;
  }
  EACH_ARGUMENT(&order) { emit_node(g, order.arguments[k], to); }
  emit(g, order.op, second ? OPERAND_STACK : OPERAND_CONSTANT, 0, to);
}

formula_code code_of_node(graph *g, const node *n) {
  growing_code made = {0};
  emit_node(g, n, &made);
  return (formula_code){made.code, made.length};
}

rewriting begin_rewriting(graph *g) { return (rewriting){g}; }

node **result_for(rewriting *r, const node *n) {
  if (n->number >= r->size) {
    node **more = pool_allocate(r->graph->pool, 2 * (size_t)r->graph->count * sizeof(node *));
    for (int k = 0; k < r->size; k++)
      more[k] = r->results[k];
    r->results = more;
    r->size = 2 * r->graph->count;
  }
  return &r->results[n->number];
}

node *substituted(rewriting *r, node *n) {
  if (*result_for(r, n) || !n->inputs || n->kind == INPUT)
    return *result_for(r, n) ? *result_for(r, n) : n;
  node *arguments[3] = {0};
  EACH_ARGUMENT(n) { arguments[k] = substituted(r, n->arguments[k]); }
  node *made = rebuilt(r->graph, n, arguments);
  return *result_for(r, n) = made;
}
