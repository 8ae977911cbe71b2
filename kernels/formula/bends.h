// Bounds on a formula's first and second derivatives over a box: the chain rule, on the intervals
// of formula/bounds.h. A range alone cannot tell a narrow profile from a wave of the same height.
#ifndef FLOWINIT_FORMULA_BENDS_H
#define FLOWINIT_FORMULA_BENDS_H

#include "formula/bounds.h"
#include "formula/subexpressions.h"

// A *switch* is a comparison, min, max, abs, floor or mod. Its edge is where it changes its way.
// A mask of edges has a bit for each, by its place in the code. Two more are set if the box must be
// halved along an axis before they are nearly straight, and one if bounds cannot tell.
enum {
  ALONG_X = 1,
  ALONG_Y = 2,
  SWITCH_BITS = 28,
  MAY_CURVE = 1 << SWITCH_BITS,
  CURVED_ALONG_X = 2 * MAY_CURVE
};

INLINE unsigned edge_of(int place) { return 1U << place % SWITCH_BITS; }

// The derivatives are those between the edges, in units of two lengths that the caller gives.
typedef struct {
  bounds range;
  double slope[2]; // |f_x| and |f_y|
  double bend;     // |f_xx| + |f_yy|
  unsigned edges;  // that may cross the box
} variation;

// Over the slopes. A circle has this if its radius is 3 or 4 lengths. The slopes' bounds may
// themselves hold twice the bend, so they prove it only for a bend of half as much.
#define GENTLE_BEND 0.53
#define ALIASED_WAVE 3 // radians in a length

INLINE double greatest_size(bounds a) { return fmax(fabs(a.low), fabs(a.high)); }
INLINE double least_size(bounds a) { return fmax(fmax(a.low, -a.high), 0.0); }
INLINE bool is_fixed(bounds a) { return is_empty(a) || (a.low == a.high && !a.may_be_nan); }
INLINE double fixed_value(bounds a) { return is_empty(a) ? (double)NAN : a.low + 0.0; }

// Those along which it changes about the most. The factor is one that rounding seldom decides.
INLINE unsigned steep_axes(variation a) {
  return !(a.slope[0] < 0.47 * a.slope[1]) * ALONG_X | !(a.slope[1] < 0.47 * a.slope[0]) * ALONG_Y;
}

// Whether Gauss's three points suffice in a box of the two lengths, as they do for any bend that is
// `slight`. A parabola's is at most 8 times its range.
INLINE bool is_smooth(variation a, double slight) {
  return isfinite(a.bend) && a.bend <= fmax(12 * (a.range.high - a.range.low), slight);
}

// A bound may be infinite, but what it bounds is not.
INLINE double bound_product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

INLINE double crossed_slopes(variation a, variation b) {
  return bound_product(a.slope[0], b.slope[0]) + bound_product(a.slope[1], b.slope[1]);
}

// Of g(a), from bounds on |g'| and |g''|. Like the next three, it leaves the range to its caller.
INLINE variation chained(variation a, double first, double second) {
  a.bend = bound_product(second, crossed_slopes(a, a)) + bound_product(first, a.bend);
  UNROLL for (int axis = 0; axis < 2; axis++) a.slope[axis] = bound_product(first, a.slope[axis]);
  return a;
}

INLINE variation of_sum(variation a, variation b) {
  const variation sum = {a.range,
                         {a.slope[0] + b.slope[0], a.slope[1] + b.slope[1]},
                         a.bend + b.bend,
                         a.edges | b.edges};
  return sum;
}

INLINE variation of_product(variation a, variation b) {
  variation product =
      of_sum(chained(a, greatest_size(b.range), 0), chained(b, greatest_size(a.range), 0));
  product.bend += 2 * crossed_slopes(a, b);
  return product;
}

INLINE variation of_either(variation a, variation b) {
  const variation most = {a.range,
                          {fmax(a.slope[0], b.slope[0]), fmax(a.slope[1], b.slope[1])},
                          fmax(a.bend, b.bend),
                          a.edges | b.edges};
  return most;
}

// Adds the edge of a switch, which is a contour of `level`.
INLINE variation with_edge(variation a, variation level, unsigned edge) {
  const double slopes = level.slope[0] + level.slope[1];
  const bool is_gentle = isfinite(level.bend) && level.bend <= GENTLE_BEND * slopes;
  a.edges |= level.edges | (slopes == 0 ? 0 : edge) |
             (is_gentle ? (level.bend > 0.5 * GENTLE_BEND * slopes) * MAY_CURVE
                        : steep_axes(level) * CURVED_ALONG_X);
  return a;
}

// Several steps are taken for a curve, so that halving parts them.
INLINE variation with_steps_of(variation a, variation level, bounds turns, unsigned edge) {
  level.bend = turns.high - turns.low > 1 && level.slope[0] + level.slope[1] > 0 ? (double)INFINITY
                                                                                 : level.bend;
  return is_fixed(turns) ? a : with_edge(a, level, edge);
}

INLINE variation of_reciprocal(variation a) {
  const double most = 1 / least_size(a.range);
  a = chained(a, most * most, 2 * most * most * most);
  a.range = interval(-most, most);
  return a;
}

INLINE variation of_logarithm(variation a) {
  const double most = 1 / least_size(a.range);
  return chained(a, most, most * most);
}

INLINE variation of_any_power(variation a, variation b, double size) {
  const double p = b.range.low;
  if (is_fixed(b.range)) {
    const bounds base = size_of(a.range);
    return chained(a, bound_product(fabs(p), from_corners(OP_POW, base, only(p - 1)).high),
                   bound_product(fabs(p * (p - 1)), from_corners(OP_POW, base, only(p - 2)).high));
  }
  variation exponent = of_logarithm(a);
  exponent.range = applied(OP_LOG, a.range, only(0));
  return chained(of_product(exponent, b), size, size);
}

INLINE variation of_distance(variation a, variation b, double least) {
  variation both = of_sum(chained(a, fmin(greatest_size(a.range) / least, 1.0), 0),
                          chained(b, fmin(greatest_size(b.range) / least, 1.0), 0));
  both.bend += bound_product(crossed_slopes(a, a) + crossed_slopes(b, b), 1 / least);
  return both;
}

// Its jump behind the origin counts as a bend.
INLINE variation of_angle(variation a, variation b) {
  const double up = least_size(a.range), along = least_size(b.range);
  const bool jumps = a.range.low < 0 && a.range.high >= 0 && b.range.low <= 0;
  const double most = 1 / sqrt(up * up + along * along);
  return chained(of_sum(a, b), most, jumps ? (double)INFINITY : most * most);
}

INLINE variation of_extreme(bool is_least, variation a, variation b, unsigned edge) {
  if (a.range.high <= b.range.low || b.range.high <= a.range.low)
    return (a.range.high <= b.range.low) == is_least ? a : b;
  return with_edge(of_either(a, b), of_sum(a, b), edge);
}

INLINE variation of_remainder(variation a, variation b, unsigned edge) {
  const bounds turns = applied(OP_FLOOR, applied(OP_DIVIDE, a.range, b.range), only(0));
  const variation rest = of_sum(a, chained(b, greatest_size(turns), 0));
  return with_steps_of(rest, rest, turns, edge);
}

// All but the range of a op b, which is given.
INLINE variation derivatives_of(opcode op, variation a, variation b, bounds range, unsigned edge) {
  const variation level = {range};
  const double size = greatest_size(range), least = least_size(range);
  if (is_comparison(op))
    return with_edge(level, of_sum(a, b), edge);
  switch (op) {
  case OP_LOAD: return b;
  case OP_ADD:
  case OP_SUBTRACT: return of_sum(a, b);
  case OP_MULTIPLY: return of_product(a, b);
  case OP_DIVIDE: return of_product(a, of_reciprocal(b));
  case OP_AND:
  case OP_OR: return chained(of_sum(a, b), 0, 0);
  case OP_NOT: return chained(a, 0, 0);
  case OP_MIN:
  case OP_MAX: return of_extreme(op == OP_MIN, a, b, edge);
  case OP_HYPOT: return of_distance(a, b, least);
  case OP_SQUARE: return chained(a, 2 * greatest_size(a.range), 2);
  case OP_NEGATE: return a;
  case OP_ABS: return a.range.low < 0 && a.range.high > 0 ? with_edge(a, a, edge) : a;
  case OP_SQRT: return chained(a, 0.5 / least, 0.25 / (least * least * least));
  case OP_FLOOR: return with_steps_of(level, a, range, edge);
  case OP_POW: return of_any_power(a, b, size);
  case OP_MOD: return of_remainder(a, b, edge);
  case OP_ATAN2: return of_angle(a, b);
  case OP_SIN:
  case OP_COS:
    return chained(a, 1, fmax(a.slope[0], a.slope[1]) > ALIASED_WAVE ? (double)INFINITY : size);
  case OP_TAN: return chained(a, 1 + size * size, 2 * size * (1 + size * size));
  case OP_ASIN:
  case OP_ACOS: {
    const double most = fmin(greatest_size(a.range), 1.0), first = 1 / sqrt(1 - most * most);
    return chained(a, first, most * first * first * first);
  }
  case OP_ATAN: {
    const double first = 1 / (1 + least_size(a.range) * least_size(a.range));
    return chained(a, first, 2 * first * sqrt(first));
  }
  case OP_SINH: return chained(a, size + 1, size);
  case OP_COSH: return chained(a, sqrt(size * size - 1), size);
  case OP_TANH: return chained(a, 1 - least * least, 2 * size * (1 - least * least));
  case OP_EXP: return chained(a, size, size);
  default: return of_logarithm(a);
  }
}

INLINE variation of_selection(variation condition, variation if_true, variation if_false) {
  if (!can_be_true(condition.range) || !holds(condition.range, 0))
    return can_be_true(condition.range) ? if_true : if_false;
  variation both = of_either(of_either(if_true, if_false), chained(condition, 0, 0));
  both.range = either(if_true.range, if_false.range);
  return both;
}

// Three standard deviations, since the sum of many waves never nears its bound.
INLINE void add_derivatives_of_noise(const noise_field *noise, double along_x, double along_y,
                                     variation *v) {
  for (int axis = 0; axis < 2 && noise; axis++) {
    const double length = axis ? along_y : along_x;
    v->slope[axis] = 3 * noise->slope[axis] * length;
    v->bend += v->slope[axis] * noise->most[axis] * noise->turn[axis] * length;
  }
}

// Over the box that has these two corners, as for bounds_of(). A value that is the same all over it
// hides the edges of what it was made from. An exp or a cosh whose argument is beyond `far` is
// taken to be the tail of a profile, too faint for its derivatives to matter.
OUT_OF_LINE variation variation_of(const program *formulas, span code, const points *low,
                                   const points *high, double along_x, double along_y, double far) {
  variation stack[FORMULA_STACK], result = {interval(0, 0)};
  int depth = 0;
  for (int n = 0; n < code.count; n++) {
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
    const instruction *next = formulas->code + code.first + n;
    if (next->op == OP_LOAD && n > 0)
      stack[depth++] = result;
    if (is_selection(next->op)) {
      depth -= 2;
      result = next->op == OP_SELECT ? of_selection(stack[depth], stack[depth + 1], result)
                                     : of_selection(stack[depth + 1], result, stack[depth]);
      continue;
    }
    variation operand = {
        bounds_of_operand(formulas, next, low, high),
        {next->operand == OPERAND_X ? along_x : 0, next->operand == OPERAND_Y ? along_y : 0}};
    if (next->operand == OPERAND_NOISE)
      add_derivatives_of_noise(noise_of_call(formulas, next->constant), along_x, along_y, &operand);
    const bool pops = next->operand == OPERAND_STACK;
    const variation a = pops ? stack[--depth] : result, b = pops ? result : operand;
    const variation level = {applied(next->op, a.range, b.range)};
    result =
        is_fixed(level.range) ? level : derivatives_of(next->op, a, b, level.range, edge_of(n));
    if ((next->op == OP_EXP || next->op == OP_COSH) && least_size(a.range) > far)
      result = chained(result, 0, 0);
    result.range = level.range;
    // NOLINTEND(clang-analyzer-core.*)
  }
  return result;
}

#endif
