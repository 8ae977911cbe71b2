#include "timed_terms.h"

#include "products.h"

enum { NO_POLYNOMIAL = 1 << 10, OF_TIME = 1 << ON_TIME };

static int degree_in_time(const node *n) {
  if (!(n->depends & ON_TIME) || n->kind == VARIABLE)
    return n->depends & ON_TIME ? 1 : 0;
  const bool is_scaled = has_op(n, OP_DIVIDE) && !(n->arguments[1]->depends & ON_TIME);
  if (!is_sum(n) && !is_scaled && !has_op(n, OP_MULTIPLY) && !has_op(n, OP_SQUARE))
    return NO_POLYNOMIAL;
  int degree = 0;
  EACH_ARGUMENT(n) {
    const int own = degree_in_time(n->arguments[k]);
    degree = !is_sum(n) ? degree + own : own > degree ? own : degree;
  }
  degree *= has_op(n, OP_SQUARE) ? 2 : 1;
  return degree < NO_POLYNOMIAL ? degree : NO_POLYNOMIAL;
}

// A polynomial makes no pulse by itself.
static void add_term(graph *g, const node *term, node_list *list) {
  if (degree_in_time(term) < NO_POLYNOMIAL || term->depth > FORMULA_STACK)
    return;
  for (int k = 0; k < list->count; k++)
    if (list->items[k] == term)
      return;
  list->items = pool_grow(g->pool, list->items, (size_t)list->count, sizeof(node *));
  list->items[list->count++] = term;
}

static void visit(graph *, node *scale, node *, node_list *);

// The scale, times the functions of t among a product's parts.
static node *scale_within(graph *g, node *scale, product parts) {
  product all = {0};
  add_parts(g, scale, MULTIPLIES, &all);
  for (int k = 0; k < parts.count; k++)
    if (parts.parts[k].value)
      add_part(g, parts.parts[k].value, parts.parts[k].role, &all);
  return product_of(g, all, OF_TIME);
}

// Of a sum, those that depend on t alone.
static node *timed_addends(graph *g, node *n, bool keeps_numbers) {
  if (!is_sum(n))
    return n->depends == ON_TIME || (keeps_numbers && is_constant(n)) ? n : literal(g, 0);
  node *arguments[3] = {0};
  EACH_ARGUMENT(n) { arguments[k] = timed_addends(g, n->arguments[k], keeps_numbers); }
  return rebuilt(g, n, arguments);
}

static void visit_addends(graph *g, node *scale, node *n, node_list *list) {
  if (is_sum(n))
    EACH_ARGUMENT(n) { visit_addends(g, scale, n->arguments[k], list); }
  else
    visit(g, scale, n, list);
}

static void visit_part(graph *g, node *scale, node *n, node_list *list) {
  node *const *a = n->arguments, *zero = literal(g, 0);
  if (has_op(n, OP_SELECT)) {
    visit(g, scale, selection(g, a[0], a[1], zero), list);
    visit(g, scale, selection(g, a[0], zero, a[2]), list);
    return;
  }
  if (has_op(n, OP_EXP) && n->inputs)
    visit(g, scale, unary(g, OP_EXP, timed_addends(g, a[0], false)), list);
  if (n->depends == ON_BOTH && !is_sum(n) && degree_in_time(n) == NO_POLYNOMIAL)
    add_term(g, selection(g, scale, n, zero), list);
  if (is_sum(n)) {
    visit(g, scale, n, list);
    return;
  }
  EACH_ARGUMENT(n) {
    if (n->depends != ON_TIME && degree_in_time(a[k]) == NO_POLYNOMIAL)
      visit(g, scale, a[k], list);
    else if (degree_in_time(a[k]) == NO_POLYNOMIAL) // only a sum within may hide a term
      visit_part(g, scale, a[k], list);
  }
}

static void visit(graph *g, node *scale, node *n, node_list *list) {
  if (!(n->depends & ON_TIME))
    return;
  if (has_op(n, OP_ADD) || has_op(n, OP_SUBTRACT)) {
    // Two steps that level off, such as tanh's, make a pulse only together.
    for (int keeps_numbers = 0; keeps_numbers < 2; keeps_numbers++)
      add_term(
          g,
          scale_within(g, scale, (product){&(product_part){timed_addends(g, n, keeps_numbers)}, 1}),
          list);
    visit_addends(g, scale, n, list);
    return;
  }
  product p = {0};
  add_parts(g, n, MULTIPLIES, &p);
  add_term(g, scale_within(g, scale, p), list);
  for (int k = 0; k < p.count; k++) {
    node *part = p.parts[k].value;
    if (part->kind != OPERATION || degree_in_time(part) <= 1)
      continue;
    p.parts[k].value = NULL;
    visit_part(g, scale_within(g, scale, p), part, list);
    p.parts[k].value = part;
  }
}

void find_timed_terms(graph *g, node *n, node_list *list) { visit(g, literal(g, 1), n, list); }
