// The functions of formulas that are called rather than inlined. Each is within 2 ulp, and has the
// same bits on every processor.
#ifndef FLOWINIT_ROUTINE_FUNCTIONS_H
#define FLOWINIT_ROUTINE_FUNCTIONS_H

#include "math/inverse_trigonometric.h"
#include "math/power.h"
#include "math/trigonometric.h"

// Takes the divisor's sign, so that mod(x - t, 1) is periodic through zero. fmod never rounds.
INLINE double floored_mod(double a, double b) {
  const double remainder = fmod(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

// a = a op b. Where `is_usual` holds in every lane, the loop has no branch and a CPU vectorises it.
INLINE void apply_function(opcode op, int count, double *__restrict__ a,
                           const double *__restrict__ b) {
#define EVERYWHERE(expression)                                                                     \
  for (int lane = 0; lane < count; lane++) {                                                       \
    const double p = a[lane], q = b[lane];                                                         \
    (void)q;                                                                                       \
    a[lane] = (expression);                                                                        \
  }                                                                                                \
  return
#define WHERE_ALL(is_usual, expression)                                                            \
  if (count > 1) {                                                                                 \
    int64_t usual = 0;                                                                             \
    for (int lane = 0; lane < count; lane++)                                                       \
      usual += (is_usual);                                                                         \
    if (usual == count) {                                                                          \
      EVERYWHERE(expression);                                                                      \
    }                                                                                              \
  }
  switch (op) {
  case OP_POW:
    WHERE_ALL(is_ordinary_power(a[lane], b[lane]), ordinary_power(p, q))
    EVERYWHERE(power(p, q));
  case OP_SIN:
    WHERE_ALL(is_moderate_angle(a[lane]), sine(p, reduce_moderate_angle(p)))
    EVERYWHERE(sine(p, reduce_angle(p)));
  case OP_COS:
    WHERE_ALL(is_moderate_angle(a[lane]), cosine(reduce_moderate_angle(p)))
    EVERYWHERE(cosine(reduce_angle(p)));
  case OP_TAN:
    WHERE_ALL(is_moderate_angle(a[lane]), tangent(p, reduce_moderate_angle(p)))
    EVERYWHERE(tangent(p, reduce_angle(p)));
  case OP_HYPOT: EVERYWHERE(hypotenuse(p, q));
  case OP_MOD: EVERYWHERE(floored_mod(p, q));
  case OP_ASIN: EVERYWHERE(arc_sine(p));
  case OP_ACOS: EVERYWHERE(arc_cosine(p));
  case OP_ATAN: EVERYWHERE(arc_tangent(p, 1));
  case OP_ATAN2: EVERYWHERE(arc_tangent(p, q));
  case OP_SINH: EVERYWHERE(hyperbolic_sine(p));
  case OP_COSH: EVERYWHERE(hyperbolic_cosine(p));
  case OP_TANH: EVERYWHERE(hyperbolic_tangent(p));
  case OP_EXP: EVERYWHERE(exponential(p));
  default: EVERYWHERE(logarithm(p));
  }
#undef WHERE_ALL
#undef EVERYWHERE
}

#endif
