#include "products.h"

#include "expressions.h"

static bool is_truth(const node *n) { return n->kind == OPERATION && gives_truth(n->op); }

node *truth_of(graph *g, node *n) {
  return is_truth(n) ? n : binary(g, OP_NOT_EQUAL, n, literal(g, 0));
}

// The density cancels from density x fuel.
void add_part(graph *g, node *n, part_role role, product *p) {
  for (int k = 0; k < p->count && n->is_positive; k++)
    if (p->parts[k].value == n && p->parts[k].role != role) {
      for (p->count--; k < p->count; k++)
        p->parts[k] = p->parts[k + 1];
      return;
    }
  p->parts = pool_grow(g->pool, p->parts, (size_t)p->count, sizeof *p->parts);
  p->parts[p->count++] = (product_part){n, role};
}

void add_parts(graph *g, node *n, part_role role, product *p) {
  node *const *a = n->arguments;
  const part_role inverse = role == DIVIDES ? MULTIPLIES : DIVIDES;
  if (role == GUARDS || (role == MULTIPLIES && is_truth(n))) {
    if (has_op(n, OP_AND))
      EACH_ARGUMENT(n) { add_parts(g, a[k], GUARDS, p); }
    else
      add_part(g, truth_of(g, n), GUARDS, p);
  } else if (has_op(n, OP_MULTIPLY) || has_op(n, OP_DIVIDE)) {
    add_parts(g, a[0], role, p);
    add_parts(g, a[1], n->op == OP_DIVIDE ? inverse : role, p);
  } else if (has_op(n, OP_NEGATE)) {
    add_part(g, literal(g, -1), MULTIPLIES, p);
    add_parts(g, a[0], role, p);
  } else if (has_op(n, OP_SELECT) && role == MULTIPLIES && (is_zero(a[1]) || is_zero(a[2]))) {
    add_parts(g, is_zero(a[2]) ? a[0] : unary(g, OP_NOT, a[0]), GUARDS, p);
    add_parts(g, is_zero(a[2]) ? a[1] : a[2], role, p);
  } else {
    add_part(g, n, role, p);
  }
}

node *product_of(graph *g, product p, unsigned kinds) {
  node *value = literal(g, 1), *guard = NULL;
  for (const product_part *part = p.parts; part < p.parts + p.count; part++) {
    if (!part->value || !(kinds >> part->value->depends & 1))
      continue;
    if (part->role == GUARDS)
      guard = guard ? binary(g, OP_AND, guard, part->value) : part->value;
    else
      value = binary(g, part->role == DIVIDES ? OP_DIVIDE : OP_MULTIPLY, value, part->value);
  }
  return !guard                   ? value
         : value == literal(g, 1) ? guard
                                  : selection(g, guard, value, literal(g, 0));
}
