#include "shapes.h"

#include "formula/interpreter.h"

// With `low` above `high`, the value is NaN throughout.
typedef struct {
  double low, high;
  bool may_be_nan;
} bounds;

static const bounds anything = {-INFINITY, INFINITY, true}, nothing = {INFINITY, -INFINITY, true};

static bounds between(double low, double high) { return (bounds){low, high, false}; }
static bool is_empty(bounds a) { return a.low > a.high; }
static bool holds(bounds a, double value) { return a.low <= value && value <= a.high; }
static bool can_be_true(bounds a) { return a.may_be_nan || a.low != 0 || a.high != 0; }
static bounds truth(bool can_fail, bool can_hold) { return between(!can_fail, can_hold); }

static bounds either(bounds a, bounds b) {
  return (bounds){fmin(a.low, b.low), fmax(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

// The part of an argument that a function is defined for.
static bounds within(bounds a, double low, double high) {
  return (bounds){fmax(a.low, low), fmin(a.high, high),
                  a.may_be_nan || a.low < low || a.high > high};
}

static bounds size_of(bounds a) {
  return is_empty(a) ? a
                     : (bounds){fmax(0, fmax(a.low, -a.high)), fmax(-a.low, a.high), a.may_be_nan};
}

// For an operation that only rises, or only falls, with each argument.
static bounds from_corners(opcode op, bounds a, bounds b) {
  if (is_empty(a) || is_empty(b))
    return nothing;
  bounds result = {INFINITY, -INFINITY, a.may_be_nan || b.may_be_nan};
  for (int n = 0; n < (b.low < b.high ? 4 : 2); n++) {
    double value = n % 2 ? a.high : a.low;
    apply(op, &value, n / 2 ? &b.high : &b.low);
    if (isnan(value))
      return anything;
    result = either(result, between(value, value));
  }
  return result;
}

// Whether `first` plus some multiple of `period` lies within.
static bool passes(bounds a, double first, double period) {
  return floor((a.low - first) / period) != floor((a.high - first) / period);
}

static bounds of_wave(opcode op, bounds a, bounds b) {
  const double crest = op == OP_SIN ? M_PI / 2 : 0;
  bounds result = from_corners(op, a, b);
  result.high = passes(a, crest, 2 * M_PI) ? 1 : result.high;
  result.low = passes(a, crest + M_PI, 2 * M_PI) ? -1 : result.low;
  return result;
}

static bounds of_power(bounds a, bounds b) {
  const bool is_fixed = b.low == b.high, is_whole = is_fixed && b.low == floor(b.low);
  if (is_whole && fmod(b.low, 2) == 0)
    return from_corners(OP_POW, size_of(a), b);
  if (is_whole)
    return b.low < 0 && holds(a, 0) ? anything : from_corners(OP_POW, a, b);
  return is_fixed || a.low >= 0 ? from_corners(OP_POW, within(a, 0, INFINITY), b) : anything;
}

// A comparison with a NaN is false.
static bounds of_comparison(opcode op, bounds a, bounds b) {
  const bool may_be_nan = a.may_be_nan || b.may_be_nan;
  const bool can_differ = may_be_nan || fmin(a.low, b.low) < fmax(a.high, b.high),
             can_meet = fmax(a.low, b.low) <= fmin(a.high, b.high);
  if (op == OP_EQUAL || op == OP_NOT_EQUAL)
    return op == OP_EQUAL ? truth(can_differ, can_meet) : truth(can_meet, can_differ);
  const bounds result = from_corners(op, a, b);
  return truth(may_be_nan || result.low == 0, result.high == 1);
}

static bounds applied(opcode op, bounds a, bounds b) {
  if (op >= OP_LESS && op <= OP_NOT_EQUAL)
    return of_comparison(op, a, b);
  switch (op) {
  case OP_LOAD: return b;
  case OP_AND: return truth(holds(a, 0) || holds(b, 0), can_be_true(a) && can_be_true(b));
  case OP_OR: return truth(holds(a, 0) && holds(b, 0), can_be_true(a) || can_be_true(b));
  case OP_NOT: return truth(can_be_true(a), holds(a, 0));
  case OP_DIVIDE: return holds(b, 0) ? anything : from_corners(op, a, b);
  case OP_ABS:
  case OP_SQUARE:
  case OP_COSH:
  case OP_HYPOT: return from_corners(op, size_of(a), size_of(b));
  case OP_SQRT:
  case OP_LOG: return from_corners(op, within(a, 0, INFINITY), b);
  case OP_ASIN:
  case OP_ACOS: return from_corners(op, within(a, -1, 1), b);
  case OP_SIN:
  case OP_COS: return of_wave(op, a, b);
  case OP_TAN: return passes(a, M_PI / 2, M_PI) ? anything : from_corners(op, a, b);
  case OP_POW: return of_power(a, b);
  case OP_ATAN2:
    return a.low < 0 && a.high >= 0 && b.low <= 0
               ? either(from_corners(op, a, b), between(-M_PI, M_PI))
               : from_corners(op, a, b);
  case OP_MOD:
    return b.low < b.high || passes(a, 0, b.low)
               ? either(from_corners(op, a, b), either(between(0, 0), b))
               : from_corners(op, a, b);
  default: return from_corners(op, a, b);
  }
}

static bounds selected(bounds condition, bounds if_true, bounds if_false) {
  return !can_be_true(condition) ? if_false
         : !holds(condition, 0)  ? if_true
                                 : either(if_true, if_false);
}

// The machine is that of formula/interpreter.h.
coverage where_true(const program *formulas, span code, const double x[2], const double y[2]) {
  bounds stack[FORMULA_STACK + 1], result = between(0, 0);
  int depth = 0;
  for (const instruction *next = formulas->code + code.first;
       next < formulas->code + code.first + code.count; next++) {
    // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that the code pushes before it pops
    if (next->op == OP_LOAD)
      stack[depth++] = result;
    if (next->op == OP_SELECT || next->op == OP_SELECT_LAST) {
      depth -= 2;
      result = next->op == OP_SELECT ? selected(stack[depth], stack[depth + 1], result)
                                     : selected(stack[depth + 1], result, stack[depth]);
    } else if (next->operand == OPERAND_STACK) {
      result = applied(next->op, stack[--depth], result);
    } else {
      const double *range = next->operand == OPERAND_X ? x : y;
      result = applied(next->op, result,
                       next->operand == OPERAND_CONSTANT ? between(next->constant, next->constant)
                                                         : between(range[0], range[1]));
    }
    // NOLINTEND(clang-analyzer-core.*)
  }
  if (is_empty(result) || (result.low == 0 && result.high == 0))
    return NOWHERE;
  return holds(result, 0) || result.may_be_nan ? SOMEWHERE_PERHAPS : EVERYWHERE;
}
