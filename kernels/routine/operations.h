// What each operation of a formula computes, from its operands p, q and r.
#ifndef FLOWINIT_ROUTINE_OPERATIONS_H
#define FLOWINIT_ROUTINE_OPERATIONS_H

#include "math/real.h"
#include "routine/functions.h"

#define PLAIN_OPERATIONS(RESULT)                                                                   \
  RESULT(OP_ADD, p + q)                                                                            \
  RESULT(OP_SUBTRACT, p - q)                                                                       \
  RESULT(OP_MULTIPLY, (p * q))                                                                     \
  RESULT(OP_DIVIDE, p / q)                                                                         \
  RESULT(OP_LESS, p < q ? 1.0 : 0.0)                                                               \
  RESULT(OP_LESS_EQUAL, p <= q ? 1.0 : 0.0)                                                        \
  RESULT(OP_GREATER, p > q ? 1.0 : 0.0)                                                            \
  RESULT(OP_GREATER_EQUAL, p >= q ? 1.0 : 0.0)                                                     \
  RESULT(OP_EQUAL, p == q ? 1.0 : 0.0)                                                             \
  RESULT(OP_NOT_EQUAL, p != q ? 1.0 : 0.0)                                                         \
  RESULT(OP_AND, ((p != 0) & (q != 0)) ? 1.0 : 0.0)                                                \
  RESULT(OP_OR, ((p != 0) | (q != 0)) ? 1.0 : 0.0)                                                 \
  RESULT(OP_MIN, p < q || isnan(p) ? p : q)                                                        \
  RESULT(OP_MAX, p > q || isnan(p) ? p : q)                                                        \
  RESULT(OP_SQUARE, (p * p))                                                                       \
  RESULT(OP_NEGATE, -p)                                                                            \
  RESULT(OP_NOT, p == 0 ? 1.0 : 0.0)                                                               \
  RESULT(OP_ABS, fabs(p))                                                                          \
  RESULT(OP_SQRT, sqrt(p))                                                                         \
  RESULT(OP_FLOOR, floor(p))

#define ROUTINE_OPERATIONS(RESULT)                                                                 \
  RESULT(OP_RECIPROCAL, double_reciprocal(p))                                                      \
  RESULT(OP_SELECT, p != 0 ? q : r)                                                                \
  RESULT(OP_RAISE, q > p ? q : p)

#ifdef __CUDACC__
// One call, so that the operands stay in registers.
OUT_OF_LINE double function_value(opcode op, double a, double b) {
  apply_function(op, 1, &a, &b);
  return a;
}
#endif

#endif
