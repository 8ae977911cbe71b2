#include "derivatives.h"

#include "expressions.h"

static node *secant(graph *g, node *nudge, node *n, node *const d[3]) {
  node *moved[3] = {0};
  EACH_ARGUMENT(n) { moved[k] = sum(g, n->arguments[k], times(g, nudge, d[k])); }
  return times(g, minus(g, rebuilt(g, n, moved), n), unary(g, OP_RECIPROCAL, nudge));
}

// `d` has the derivatives of its arguments. A quotient's numerator is 1, as factors.c leaves it.
static node *by_chain_rule(graph *g, node *nudge, node *n, node *const d[3]) {
  node *a = n->arguments[0], *b = n->arguments[1];
  switch (n->op) {
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_NEGATE: return rebuilt(g, n, d);
  case OP_MULTIPLY: return sum(g, times(g, d[0], b), times(g, a, d[1]));
  case OP_SQUARE: return times(g, sum(g, a, a), d[0]);
  case OP_RECIPROCAL:
  case OP_DIVIDE: return unary(g, OP_NEGATE, times(g, unary(g, OP_SQUARE, n), d[b != NULL]));
  case OP_EXP: return times(g, n, d[0]);
  case OP_SELECT: return selection(g, a, d[1], d[2]);
  case OP_MIN:
  case OP_MAX:
    return selection(g, binary(g, n->op == OP_MIN ? OP_LESS : OP_GREATER, a, b), d[0], d[1]);
  case OP_MOD: return d[0];
  default: return secant(g, nudge, n, d);
  }
}

node *derivative_of(rewriting *r, node *nudge, node *n) {
  if (*result_for(r, n))
    return *result_for(r, n);
  if (n->kind != OPERATION || !n->inputs || gives_truth(n->op) || n->op == OP_FLOOR)
    return literal(r->graph, 0);
  node *d[3] = {0};
  EACH_ARGUMENT(n) { d[k] = derivative_of(r, nudge, n->arguments[k]); }
  node *made = by_chain_rule(r->graph, nudge, n, d);
  return *result_for(r, n) = made;
}
