#include "factors.h"

#include "expressions.h"
#include "formula/bounds.h"
#include "products.h"

// Beyond so many planes, a smooth function of x and y is worked out in the routine.
enum { MOST_SMOOTH_PLANES = 64 };

#define KIND(depends) (1U << (depends))

static bool is_pure(const node *n) { return n->depends <= ON_TIME; }
static bool fits_stack(const node *n) { return n->depth <= FORMULA_STACK; }

static bool makes_edge(const node *n) {
  return n->kind == OPERATION && (is_comparison(n->op) || n->op == OP_MIN || n->op == OP_MAX ||
                                  n->op == OP_FLOOR || n->op == OP_MOD);
}

static bool has_edge(const node *n) {
  bool has = n->depends & ON_PLACE && makes_edge(n);
  EACH_ARGUMENT(n) { has = has || has_edge(n->arguments[k]); }
  return has;
}

static double value_of(formula_code code, double x, double y, double t) {
  double value;
  evaluate(&(program){.code = code.code}, (span){0, code.length}, &(points){{x}, y, t}, &value);
  return value;
}

// Whether its first or second difference across a cell is large, at any of a few places and times.
static bool is_steep(const separation *s, const node *n, int order) {
  const mesh *m = &s->grid;
  if (!fits_stack(n))
    return false;
  const formula_code code = code_of_node(s->done.graph, n);
  static const double times[] = {0, 1e-6, 1e-3, 1, 1e3};
  for (int k = 0; k < 18 * LENGTH_OF(times); k++) {
    const int i = k % 3 * (m->nx - 1) / 2, j = k / 3 % 3 * (m->ny - 1) / 2;
    const double x = cell_x(m, i, 0), y = cell_y(m, j, 0),
                 dx = k / 9 % 2 ? 0 : size_in_domain(m, 0, i),
                 dy = k / 9 % 2 ? size_in_domain(m, 1, j) : 0, t = times[k / 18];
    const double middle = value_of(code, x, y, t),
                 behind = middle - value_of(code, x - dx, y - dy, t),
                 ahead = value_of(code, x + dx, y + dy, t) - middle;
    if (!(fabs(order == 1 ? ahead : ahead - behind) < 1))
      return true;
  }
  return false;
}

static bool has_op_within(const node *n, opcode op) {
  bool has = has_op(n, op);
  EACH_ARGUMENT(n) { has = has || has_op_within(n->arguments[k], op); }
  return has;
}

// Whether a cell's centre could misjudge a formula of both place and time, other than through parts
// that depend on just one of them.
static bool moves(const separation *s, const node *n) {
  if (n->depends != ON_BOTH)
    return false;
  const node *a = n->arguments[0];
  bool is_sharp = makes_edge(n);
  if (n->op == OP_EXP) // a Gaussian's exponent is steep in its tails, however wide it is
    is_sharp = is_steep(s, a, has_op_within(a, OP_SQUARE) ? 2 : 1);
  else if (n->op == OP_TANH || n->op == OP_COSH || n->op == OP_ATAN)
    is_sharp = is_steep(s, a, 1);
  else if (n->op == OP_DIVIDE || n->op == OP_POW)
    is_sharp = n->arguments[n->op == OP_DIVIDE]->depends == ON_BOTH;
  EACH_ARGUMENT(n) { is_sharp = is_sharp || moves(s, n->arguments[k]); }
  return is_sharp;
}

// The terms of a sum that depend on place, or else the others. NULL if one depends on time too.
static node *terms_of(graph *g, node *n, bool of_place) {
  if (is_pure(n))
    return (n->depends == ON_PLACE) == of_place ? n : literal(g, 0);
  const bool is_scaled = has_op(n, OP_MULTIPLY) || has_op(n, OP_DIVIDE);
  if (!is_sum(n) && !(is_scaled && is_constant(n->arguments[1])) &&
      !(has_op(n, OP_MULTIPLY) && is_constant(n->arguments[0])))
    return NULL;
  node *arguments[3] = {0};
  EACH_ARGUMENT(n) {
    node *own = n->arguments[k];
    if (!(arguments[k] = is_scaled && is_constant(own) ? own : terms_of(g, own, of_place)))
      return NULL;
  }
  return rebuilt(g, n, arguments);
}

static bool stays_small(const separation *s, const node *n) {
  const mesh *m = &s->grid;
  if (!n || !fits_stack(n))
    return false;
  const formula_code code = code_of_node(s->done.graph, n);
  const points low = {{cell_x(m, 0, -0.5)}, cell_y(m, 0, -0.5), 0},
               high = {{cell_x(m, m->nx, -0.5)}, cell_y(m, m->ny, -0.5), 1e100, 1};
  return bounds_of(&(program){.code = code.code}, (span){0, code.length}, &low, &high).high < 30;
}

// exp(a(x, y) + b(t)) is a product, unless a part of it could overflow.
static void split_exponentials(const separation *s, product *p) {
  graph *g = s->done.graph;
  for (int k = 0; k < p->count; k++) {
    const node *whole = p->parts[k].value;
    if (!has_op(whole, OP_EXP) || whole->depends != ON_BOTH)
      continue;
    node *of_place = terms_of(g, whole->arguments[0], true),
         *of_time = terms_of(g, whole->arguments[0], false);
    if (stays_small(s, of_place) && stays_small(s, of_time)) {
      p->parts[k].value = unary(g, OP_EXP, of_place);
      add_part(g, unary(g, OP_EXP, of_time), p->parts[k].role, p);
    }
  }
}

static node *with_separated_arguments(separation *s, node *n);

// Of a node that depends on no input.
static node *taken_out(separation *s, node *n) {
  graph *g = s->done.graph;
  if (is_constant(n))
    return n;
  node *whole = wrapped(g, FACTOR, n);
  if (*result_for(&s->done, whole))
    return *result_for(&s->done, whole);
  const bool is_smooth_place = n->depends == ON_PLACE && n->kind != VARIABLE && !has_edge(n);
  node *made = fits_stack(n) && !(is_smooth_place && ++s->smooth_planes > MOST_SMOOTH_PLANES)
                   ? whole
                   : with_separated_arguments(s, n);
  return *result_for(&s->done, whole) = made;
}

// Whole and half powers are cheaper as products and roots.
static node *raised(graph *g, node *base, node *exponent) {
  const double e = exponent->value;
  if (!is_constant(exponent) || 2 * e != floor(2 * e) || fabs(e) > 8)
    return binary(g, OP_POW, base, exponent);
  node *result = e == floor(e) ? literal(g, 1) : unary(g, OP_SQRT, base);
  for (int bits = (int)fabs(e); bits > 0; bits /= 2, base = unary(g, OP_SQUARE, base))
    result = bits % 2 ? times(g, result, base) : result;
  return e < 0 ? over(g, literal(g, 1), result) : result;
}

static node *with_separated_arguments(separation *s, node *n) {
  node *arguments[3] = {0};
  EACH_ARGUMENT(n) { arguments[k] = separated(s, n->arguments[k]); }
  return has_op(n, OP_POW)
             ? raised(s->done.graph, separated(s, n->arguments[0]), separated(s, n->arguments[1]))
             : rebuilt(s->done.graph, n, arguments);
}

// The share of a cell in which a condition holds, where that is no &&.
static node *weight_of(separation *s, node *condition) {
  graph *g = s->done.graph;
  if (!has_op(condition, OP_NOT) && !has_op(condition, OP_OR))
    return with_separated_arguments(s, condition);
  node *one = literal(g, 1), *fails = one;
  EACH_ARGUMENT(condition) {
    fails = times(g, fails, minus(g, one, separated(s, truth_of(g, condition->arguments[k]))));
  }
  return condition->op == OP_NOT ? fails : minus(g, one, fails);
}

static bool chooses_by_place(product_part part) {
  const node *n = part.value;
  return part.role == MULTIPLIES && has_op(n, OP_SELECT) && !is_pure(n) &&
         n->arguments[0]->depends & ON_PLACE;
}

// A product whose part is c ? a : b, as the sum of one for each case. Its other conditions then
// join c, since two edges may cross one cell.
static node *sum_of_cases(separation *s, product p, product_part *choice) {
  graph *g = s->done.graph;
  node *const *a = choice->value->arguments, *zero = literal(g, 0), *total = zero;
  for (int k = 1; k < 3; k++) {
    choice->value = selection(g, a[0], k == 1 ? a[1] : zero, k == 2 ? a[2] : zero);
    total = sum(g, total, separated(s, product_of(g, p, ~0U)));
  }
  return total;
}

// One that stays in the routine.
static node *separated_part(separation *s, product_part part) {
  graph *g = s->done.graph;
  node *n = part.value;
  if (n->kind == INPUT && part.role != DIVIDES)
    return n;
  if (part.role == DIVIDES)
    return n->is_positive ? unary(g, OP_RECIPROCAL, separated(s, n))
                          : over(g, literal(g, 1), separated(s, n));
  if (part.role == GUARDS)
    return n->depends & ON_PLACE ? weight_of(s, n) : with_separated_arguments(s, n);
  return chooses_by_place(part) ? separated(s, n) : with_separated_arguments(s, n);
}

static bool has_part(product p, unsigned kinds, bool only_guards) {
  for (int k = 0; k < p.count; k++)
    if (kinds & KIND(p.parts[k].value->depends) && (!only_guards || p.parts[k].role == GUARDS))
      return true;
  return false;
}

// Times a weight that may be guarded.
static node *weighted(graph *g, node *rest, node *weight, bool is_guarded) {
  node *result = times(g, weight, rest);
  return is_guarded && !is_constant(rest) ? selection(g, weight, result, literal(g, 0)) : result;
}

static node *separated_product(separation *s, node *n) {
  graph *g = s->done.graph;
  product p = {0};
  add_parts(g, n, MULTIPLIES, &p);
  split_exponentials(s, &p);
  const bool is_moving = moves(s, product_of(g, p, KIND(ON_BOTH)));
  const unsigned of_place = KIND(ON_PLACE) | (is_moving ? KIND(ON_BOTH) : 0),
                 of_time = KIND(0) | KIND(ON_TIME);
  product_part *choice = NULL;
  int choices = 0;
  for (product_part *part = p.parts; part < p.parts + p.count; part++)
    if (chooses_by_place(*part) && !(of_place & KIND(part->value->depends)))
      choice = part, choices++;
  if (choices == 1) // the cases of several would multiply
    return sum_of_cases(s, p, choice);

  node *rest = literal(g, 1);
  for (int guards = 0; guards < 2; guards++)
    for (const product_part *part = p.parts; part < p.parts + p.count; part++) {
      if ((of_place | of_time) & KIND(part->value->depends) || (part->role == GUARDS) != guards)
        continue;
      node *own = separated_part(s, *part);
      rest = guards && !(part->value->depends & ON_PLACE) ? selection(g, own, rest, literal(g, 0))
                                                          : weighted(g, rest, own, guards);
    }
  rest = weighted(g, rest, taken_out(s, product_of(g, p, of_place)), has_part(p, of_place, true));
  return weighted(g, rest, taken_out(s, product_of(g, p, of_time)), has_part(p, of_time, true));
}

node *separated(separation *s, node *n) {
  if (is_constant(n) || n->kind == INPUT)
    return n;
  if (*result_for(&s->done, n))
    return *result_for(&s->done, n);
  node *made = is_pure(n) ? taken_out(s, n) : separated_product(s, n);
  return *result_for(&s->done, n) = made;
}
