#include "formula_edges.h"

// The code of a condition that is a comparison and reads no state, or else none.
static span comparison_at(const program *formulas, const instruction *last) {
  if (!is_comparison(last->op))
    return (span){0};
  const span code = expression_before(formulas->code, (int)(last - formulas->code) + 1);
  for (int n = code.first; n < code.first + code.count; n++)
    if (formulas->code[n].operand == OPERAND_FIELD)
      return (span){0};
  return code;
}

static uint64_t bit_of(edge_bits *bits, const instruction *condition) {
  if (!bits)
    return 1;
  int n = 0;
  while (n < bits->count && bits->conditions[n] != condition)
    n++;
  if (n == bits->count && n < EDGE_BITS - 1) {
    const span own = bits->comparisons[n] = comparison_at(bits->formulas, condition);
    int first = own.count > 0 ? 0 : n;
    while (first < n && !is_same_code(bits->formulas->code, bits->comparisons[first], own))
      first++;
    bits->conditions[n] = condition;
    bits->bit[bits->count++] = first;
  }
  return 1ULL << (n < bits->count ? bits->bit[n] : n);
}

span comparison_behind(const edge_bits *bits, uint64_t edges) {
  for (int n = 0; n < bits->count; n++)
    if (edges == 1ULL << n)
      return bits->comparisons[n];
  return (span){0};
}

// A truth that is the same all over the box hides the edges of what it was made from. Any other
// has its own edge in place of the clips'.
INLINE box_value as_truth(box_value made, const instruction *condition, const formula_box *box) {
  const bounds range = made.range;
  if (is_empty(range) || (range.low == range.high && !range.may_be_nan))
    return (box_value){range, false, {0, is_empty(range) ? 3 : range.low == 0 ? 1 : 2}};
  if (!made.varies)
    return (box_value){range, false, {made.branching.edges}};
  const uint64_t clips = box->bits ? box->bits->clips : 0;
  return (box_value){
      range, false, {(made.branching.edges & ~clips) | bit_of(box->bits, condition)}};
}

// For a clip that goes one way all over the box, or else with NaN for `way`.
static box_value as_clip(box_value made, double way, const instruction *clip,
                         const formula_box *box) {
  if (!isnan(way)) {
    made.branching =
        both_of(made.branching, (branching){0, 2 * (uint64_t)(int64_t)fmod(way, 0x1p62) + 4});
  } else if (made.varies) {
    const uint64_t own = bit_of(box->bits, clip);
    made.branching.edges |= own;
    if (box->bits && own < 1ULL << (EDGE_BITS - 1))
      box->bits->clips |= own;
  }
  return made;
}

// Which way the sign of a difference sends a clip. A tie has its own, which keeps symmetry.
static double way_of(bounds gap) {
  return gap.low < 0 && gap.high > 0 ? (double)NAN : (gap.high > 0) - (gap.low < 0);
}

static box_value with_steps(box_value made, bounds a, bounds b, const instruction *clip,
                            const formula_box *box) {
  const bounds turns =
      clip->op == OP_FLOOR ? made.range : applied(OP_FLOOR, applied(OP_DIVIDE, a, b), only(0));
  const double steps = turns.high - turns.low;
  if (is_empty(turns) || (box->is_in_cell && !(steps <= MOST_STEPS)))
    return made;
  return as_clip(made, steps == 0 ? turns.low : (double)NAN, clip, box);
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
  case OPERAND_NOISE:
    return (box_value){bounds_of_noise(noise_of_call(formulas, next->constant),
                                       interval(box->x[0], box->x[1]),
                                       interval(box->y[0], box->y[1])),
                       true};
  case OPERAND_FIELD: return box->read_field(box->state, (int)next->constant);
  default: return (box_value){anything()};
  }
}

// Intervals forget that the terms of x*x - 6*x + 9 move together, so their bounds are loose by the
// box's size. A linear form remembers, and is loose by its square: this is
// affine arithmetic.
typedef struct {
  double middle, rise[2]; // from the box's middle to its sides along x and y
  double error;
} linear_form;

// The margin is for a range like [-1, 1e20], whose middle and half-width round its low end away.
static double reach_of(linear_form a) {
  return (1 + 1e-12) * (fabs(a.rise[0]) + fabs(a.rise[1]) + a.error);
}

static linear_form level_form(bounds a) {
  return (linear_form){0.5 * (a.low + a.high), {0}, 0.5 * (a.high - a.low)};
}

static linear_form form_of_operand(const instruction *next, bounds range) {
  linear_form a = level_form(range);
  if (next->operand == OPERAND_X || next->operand == OPERAND_Y) {
    a.rise[next->operand == OPERAND_Y] = a.error;
    a.error = 0;
  }
  return a;
}

static linear_form sum_of_forms(linear_form a, linear_form b, double sign) {
  return (linear_form){a.middle + sign * b.middle,
                       {a.rise[0] + sign * b.rise[0], a.rise[1] + sign * b.rise[1]},
                       a.error + b.error};
}

static linear_form product_of_forms(linear_form a, linear_form b) {
  return (linear_form){
      a.middle * b.middle,
      {a.middle * b.rise[0] + b.middle * a.rise[0], a.middle * b.rise[1] + b.middle * a.rise[1]},
      fabs(a.middle) * b.error + fabs(b.middle) * a.error + reach_of(a) * reach_of(b)};
}

// Returns the result's form, and narrows its range by that. The middle's rounding moves an edge
// no further than the formula's own does, and a margin for it would keep crossings blunt.
static linear_form applied_to_forms(opcode op, linear_form a, linear_form b, bounds *range) {
  linear_form made;
  if (op == OP_ADD || op == OP_SUBTRACT)
    made = sum_of_forms(a, b, op == OP_ADD ? 1 : -1);
  else if (op == OP_NEGATE)
    made = sum_of_forms((linear_form){0}, a, -1);
  else if (op == OP_MULTIPLY || op == OP_SQUARE)
    made = product_of_forms(a, op == OP_SQUARE ? a : b);
  else if (op == OP_DIVIDE && reach_of(b) == 0)
    made = product_of_forms(a, (linear_form){1 / b.middle});
  else
    return level_form(*range);
  const double low = made.middle - reach_of(made), high = made.middle + reach_of(made);
  if (low <= range->high && high >= range->low) {
    range->low = low > range->low ? low : range->low;
    range->high = high < range->high ? high : range->high;
  }
  return made;
}

// Sides whose ranges overlap may yet be apart at every point.
static bounds compared_by_forms(opcode op, linear_form a, linear_form b, bool may_be_nan,
                                bounds found) {
  bounds gap = {-INFINITY, INFINITY, may_be_nan};
  applied_to_forms(OP_SUBTRACT, a, b, &gap);
  return found.low == found.high || holds(gap, 0) ? found : of_comparison(op, gap, only(0));
}

// Whether x or y comes twice with no condition between. Otherwise linear forms gain nothing.
static bool repeats_a_coordinate(const program *formulas, span code) {
  int xs = 0, ys = 0;
  for (const instruction *next = formulas->code + code.first;
       next < formulas->code + code.first + code.count; next++) {
    xs += next->operand == OPERAND_X;
    ys += next->operand == OPERAND_Y;
    if (xs > 1 || ys > 1)
      return true;
    if (gives_truth(next->op))
      xs = ys = 0;
  }
  return false;
}

// The machine is that of formula/interpreter.h.
INLINE box_value run_on_bounds(const program *formulas, span code, const formula_box *box,
                               bool has_forms) {
  box_value stack[FORMULA_STACK + 1], result = {interval(0, 0)};
  linear_form forms[FORMULA_STACK + 1], form = {0};
  int depth = 0;
  for (const instruction *next = formulas->code + code.first;
       next < formulas->code + code.first + code.count; next++) {
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
    if (next->op == OP_LOAD) {
      forms[depth] = form;
      stack[depth++] = result;
      result = operand_of(formulas, next, box);
      form = form_of_operand(next, result.range);
    } else if (is_selection(next->op)) {
      depth -= 2;
      box_value test = stack[depth + (next->op == OP_SELECT_LAST)];
      test.range = truth(holds(test.range, 0), can_be_true(test.range));
      test = as_truth(test, next, box);
      result = next->op == OP_SELECT ? chosen_by(test, stack[depth + 1], result)
                                     : chosen_by(test, result, stack[depth]);
      form = level_form(result.range);
    } else {
      const bool pops = next->operand == OPERAND_STACK;
      const box_value a = pops ? stack[--depth] : result,
                      b = pops ? result : operand_of(formulas, next, box);
      result = (box_value){applied(next->op, a.range, b.range), a.varies || b.varies,
                           both_of(a.branching, b.branching)};
      bounds gap = is_clip(next->op) ? applied(OP_SUBTRACT, a.range, b.range) : a.range;
      if (has_forms) {
        const linear_form left = pops ? forms[depth] : form,
                          right = pops ? form : form_of_operand(next, b.range);
        if (is_comparison(next->op))
          result.range = compared_by_forms(next->op, left, right,
                                           a.range.may_be_nan || b.range.may_be_nan, result.range);
        if (is_clip(next->op))
          applied_to_forms(OP_SUBTRACT, left, right, &gap);
        form = applied_to_forms(next->op, left, right, &result.range);
      }
      // A min or a max that takes one side all over the box hides the other's edges.
      if (is_clip(next->op) && fabs(way_of(gap)) == 1 && !gap.may_be_nan)
        result.branching = ((gap.high > 0) == (next->op == OP_MAX) ? a : b).branching;
      if (is_clip(next->op) || (next->op == OP_ABS && box->abs_is_clip))
        result = as_clip(result, way_of(gap), next, box);
      else if (has_steps(next->op))
        result = with_steps(result, a.range, b.range, next, box);
      result = gives_truth(next->op) ? as_truth(result, next, box) : result;
    }
    // NOLINTEND(clang-analyzer-core.*)
  }
  return result;
}

box_value bound_formula(const program *formulas, span code, const formula_box *box) {
  return repeats_a_coordinate(formulas, code) ? run_on_bounds(formulas, code, box, true)
                                              : run_on_bounds(formulas, code, box, false);
}

box_value bound_condition(const program *formulas, span code, const formula_box *box) {
  box_value found = bound_formula(formulas, code, box);
  const bounds range = found.range;
  if (!is_empty(range))
    found.range = (bounds){!holds(range, 0), range.low != 0 || range.high != 0, range.may_be_nan};
  return as_truth(found, formulas->code + code.first, box);
}
