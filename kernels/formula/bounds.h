// Interval arithmetic (Moore 1966): bounds on a formula over a whole rectangle. It works in one
// lane.
#ifndef FLOWINIT_FORMULA_BOUNDS_H
#define FLOWINIT_FORMULA_BOUNDS_H

#include "formula/interpreter.h"

// With `low` above `high`, the value is NaN throughout.
typedef struct {
  double low, high;
  bool may_be_nan;
} bounds;

#define HALF_TURN 3.14159265358979323846

INLINE bounds bounded(double low, double high, bool may_be_nan) {
  const bounds b = {low, high, may_be_nan};
  return b;
}

INLINE bounds anything(void) { return bounded(-INFINITY, INFINITY, true); }
INLINE bounds nothing(void) { return bounded(INFINITY, -INFINITY, true); }
INLINE bounds interval(double low, double high) { return bounded(low, high, false); }
INLINE bounds only(double value) { return isnan(value) ? nothing() : interval(value, value); }
INLINE bool is_empty(bounds a) { return a.low > a.high; }
INLINE bool holds(bounds a, double value) { return a.low <= value && value <= a.high; }
INLINE bool can_be_true(bounds a) { return a.may_be_nan || a.low != 0 || a.high != 0; }
INLINE bounds truth(bool can_fail, bool can_hold) { return interval(!can_fail, can_hold); }

INLINE bounds either(bounds a, bounds b) {
  return bounded(b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high,
                 a.may_be_nan || b.may_be_nan);
}

// The part of an argument that a function is defined for.
INLINE bounds defined_part(bounds a, double low, double high) {
  return bounded(fmax(a.low, low), fmin(a.high, high),
                 a.may_be_nan || a.low < low || a.high > high);
}

INLINE bounds size_of(bounds a) {
  if (is_empty(a) || a.low > 0)
    return a;
  return bounded(a.high < 0 ? -a.high : 0, fabs(-a.low > a.high ? a.low : a.high), a.may_be_nan);
}

// For an operation that only rises, or only falls, with each argument.
OUT_OF_LINE bounds from_corners(opcode op, bounds a, bounds b) {
  if (is_empty(a) || is_empty(b))
    return nothing();
  bounds result = {INFINITY, -INFINITY, a.may_be_nan || b.may_be_nan};
  for (int n = 0; n < (b.low < b.high ? 4 : 2); n += a.low < a.high ? 1 : 2) {
    double value = n % 2 ? a.high : a.low;
    apply(op, &value, n / 2 ? &b.high : &b.low);
    if (isnan(value))
      return anything();
    result = either(result, interval(value, value));
  }
  return result;
}

// Whether `first` plus some multiple of `period` lies within.
INLINE bool passes(bounds a, double first, double period) {
  return floor((a.low - first) / period) != floor((a.high - first) / period);
}

INLINE bounds of_wave(opcode op, bounds a, bounds b) {
  const double crest = op == OP_SIN ? HALF_TURN / 2 : 0;
  bounds result = from_corners(op, a, b);
  result.high = passes(a, crest, 2 * HALF_TURN) ? 1 : result.high;
  result.low = passes(a, crest + HALF_TURN, 2 * HALF_TURN) ? -1 : result.low;
  return result;
}

INLINE bounds of_power(bounds a, bounds b) {
  const bool is_constant = b.low == b.high, is_whole = is_constant && b.low == floor(b.low);
  if (is_whole && fmod(b.low, 2.0) == 0)
    return from_corners(OP_POW, size_of(a), b);
  if (is_whole)
    return b.low < 0 && holds(a, 0) ? anything() : from_corners(OP_POW, a, b);
  return is_constant || a.low >= 0 ? from_corners(OP_POW, defined_part(a, 0, INFINITY), b)
                                   : anything();
}

// A comparison with a NaN is false.
INLINE bounds of_comparison(opcode op, bounds a, bounds b) {
  const bool may_be_nan = a.may_be_nan || b.may_be_nan, are_numbers = !is_empty(a) && !is_empty(b);
  const bool is_less = are_numbers && a.low < b.high, is_greater = are_numbers && a.high > b.low,
             is_equal = are_numbers && a.low <= b.high && a.high >= b.low;
  switch (op) {
  case OP_LESS: return truth(may_be_nan || is_equal || is_greater, is_less);
  case OP_LESS_EQUAL: return truth(may_be_nan || is_greater, is_less || is_equal);
  case OP_GREATER: return truth(may_be_nan || is_equal || is_less, is_greater);
  case OP_GREATER_EQUAL: return truth(may_be_nan || is_less, is_greater || is_equal);
  case OP_EQUAL: return truth(may_be_nan || is_less || is_greater, is_equal);
  default: return truth(is_equal, may_be_nan || is_less || is_greater);
  }
}

OUT_OF_LINE bounds applied(opcode op, bounds a, bounds b) {
  if (op >= OP_LESS && op <= OP_NOT_EQUAL)
    return of_comparison(op, a, b);
  switch (op) {
  case OP_LOAD: return b;
  case OP_AND: return truth(holds(a, 0) || holds(b, 0), can_be_true(a) && can_be_true(b));
  case OP_OR: return truth(holds(a, 0) && holds(b, 0), can_be_true(a) || can_be_true(b));
  case OP_NOT: return truth(can_be_true(a), holds(a, 0));
  case OP_DIVIDE: return holds(b, 0) ? anything() : from_corners(op, a, b);
  case OP_ABS:
  case OP_SQUARE:
  case OP_COSH:
  case OP_HYPOT: return from_corners(op, size_of(a), size_of(b));
  case OP_SQRT:
  case OP_LOG: return from_corners(op, defined_part(a, 0, INFINITY), b);
  case OP_ASIN:
  case OP_ACOS: return from_corners(op, defined_part(a, -1, 1), b);
  case OP_SIN:
  case OP_COS: return of_wave(op, a, b);
  case OP_TAN: return passes(a, HALF_TURN / 2, HALF_TURN) ? anything() : from_corners(op, a, b);
  case OP_POW: return of_power(a, b);
  case OP_ATAN2:
    return a.low < 0 && a.high >= 0 && b.low <= 0
               ? either(from_corners(op, a, b), interval(-HALF_TURN, HALF_TURN))
               : from_corners(op, a, b);
  case OP_MOD: // a quotient may round across a multiple, which the remainders then show
    return b.low < b.high || passes(a, 0, b.low) ||
                   floored_mod(a.low, b.low) > floored_mod(a.high, b.low)
               ? either(from_corners(op, a, b), either(interval(0, 0), b))
               : from_corners(op, a, b);
  default: return from_corners(op, a, b);
  }
}

INLINE bounds selected(bounds condition, bounds if_true, bounds if_false) {
  return !can_be_true(condition) ? if_false
         : !holds(condition, 0)  ? if_true
                                 : either(if_true, if_false);
}

// By Taylor's theorem about the box's middle.
OUT_OF_LINE bounds bounds_of_noise(const noise_field *noise, bounds x, bounds y) {
  if (!noise)
    return anything();
  const double reach_x = 0.5 * (x.high - x.low), reach_y = 0.5 * (y.high - y.low),
               phase = noise->most[0] * noise->turn[0] * reach_x +
                       noise->most[1] * noise->turn[1] * reach_y;
  if (!(phase < 2))
    return interval(-noise->height, noise->height);
  double terms[3][FORMULA_LANES];
  for (int n = 0; n < 3; n++) {
    EACH_LANE terms[n][lane] = x.low + reach_x;
    sum_waves(noise, NO_DERIVATIVE + n, terms[n], y.low + reach_y);
  }
  const double reach = fabs(terms[1][0]) * reach_x + fabs(terms[2][0]) * reach_y +
                       noise->height * (0.5 * phase * phase + (phase > 0 ? 1e-13 : 0));
  return interval(terms[0][0] - reach, terms[0][0] + reach);
}

INLINE bounds bounds_of_operand(const program *formulas, const instruction *next, const points *low,
                                const points *high) {
  switch (next->operand) {
  case OPERAND_X: return interval(low->x[0], high->x[0]);
  case OPERAND_Y: return interval(low->y, high->y);
  case OPERAND_T: return interval(low->t, high->t);
  case OPERAND_RANDOM:
    return low->i == high->i && low->j == high->j
               ? only(random_in_cell(formulas->seed, next->constant, low->i, low->j))
               : interval(0, 1);
  case OPERAND_NOISE:
    return bounds_of_noise(noise_of_call(formulas, next->constant), interval(low->x[0], high->x[0]),
                           interval(low->y, high->y));
  case OPERAND_CONSTANT: return only(next->constant);
  default: return anything();
  }
}

// Over the box of x, y, t and cells that has these two corners. The machine is that of
// formula/interpreter.h. `gap` bounds the difference between the sides of the last comparison that
// is undecided. It is empty if there is none, or if that may turn back.
OUT_OF_LINE bounds bounds_with_gap(const program *formulas, span code, const points *low,
                                   const points *high, bounds *gap) {
  bounds stack[FORMULA_STACK + 1], result = interval(0, 0), undecided = nothing();
  int depth = 0;
  bool turns = false;
  for (const instruction *next = formulas->code + code.first;
       next < formulas->code + code.first + code.count; next++) {
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
    if (next->op == OP_LOAD)
      stack[depth++] = result;
    if (next->op == OP_SELECT || next->op == OP_SELECT_LAST) {
      depth -= 2;
      result = next->op == OP_SELECT ? selected(stack[depth], stack[depth + 1], result)
                                     : selected(stack[depth + 1], result, stack[depth]);
      continue;
    }
    bounds a = result, b = result;
    if (next->operand == OPERAND_STACK)
      a = stack[--depth];
    else
      b = bounds_of_operand(formulas, next, low, high);
    result = applied(next->op, a, b);
    turns |= (next->op == OP_ABS || next->op == OP_SQUARE) && a.low < 0 && a.high > 0;
    if (next->op >= OP_LESS && next->op <= OP_NOT_EQUAL && result.low < result.high)
      undecided = interval(a.low - b.high, a.high - b.low);
    // NOLINTEND(clang-analyzer-core.*)
  }
  *gap = turns ? nothing() : undecided;
  return result;
}

INLINE bounds bounds_of(const program *formulas, span code, const points *low, const points *high) {
  bounds gap;
  return bounds_with_gap(formulas, code, low, high, &gap);
}

typedef enum { NOWHERE, SOMEWHERE_PERHAPS, EVERYWHERE } coverage;

INLINE coverage coverage_of(bounds condition) {
  if (is_empty(condition) || (condition.low == 0 && condition.high == 0))
    return NOWHERE;
  return holds(condition, 0) || condition.may_be_nan ? SOMEWHERE_PERHAPS : EVERYWHERE;
}

INLINE coverage where_true_with_gap(const program *formulas, span code, const points *low,
                                    const points *high, bounds *gap) {
  return coverage_of(bounds_with_gap(formulas, code, low, high, gap));
}

INLINE coverage where_true(const program *formulas, span code, const points *low,
                           const points *high) {
  bounds gap;
  return where_true_with_gap(formulas, code, low, high, &gap);
}

#endif
