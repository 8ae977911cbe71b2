// Runs a routine of abi/routines.h on some cells of a row. A GPU's kernel has its statements
// compiled in, and a CPU takes them one at a time, each as a vector loop over the cells.
#ifndef FLOWINIT_ROUTINE_ROUTINE_H
#define FLOWINIT_ROUTINE_ROUTINE_H

#include "routine/operations.h"

// Cell n has element n of each array that the routine uses, and is `at + n` in the planes.
typedef struct {
  const void *inputs[STEP_LENGTH];
  void *outputs[STIFFNESS + 1];
  ptrdiff_t at;
  double dt;
  bool measures; // or else the sources give no STIFFNESS
} routine_cells;

#ifdef __CUDACC__
INLINE double operated(const statement &s, bool is_inlined, double p, double q, double r) {
#define CASE(op, result)                                                                           \
  case op: return result;
  switch (s.op) {
    PLAIN_OPERATIONS(CASE)
    ROUTINE_OPERATIONS(CASE)
  default:
    if (!is_inlined)
      return function_value(s.op, p, q);
    apply_function(s.op, 1, &p, &q);
    return p;
  }
#undef CASE
}

INLINE void perform(const context *ctx, const routine_cells *cells, int n, const statement &s,
                    bool is_inlined, double *slots) {
  const double *plane = ctx->patch.factor_planes + s.a * ctx->patch.factor_plane_size;
  switch (s.action) {
  case TAKE_INPUT:
    slots[s.slot] = s.a == STEP_LENGTH ? cells->dt : ((const real *)cells->inputs[s.a])[n];
    break;
  case TAKE_NUMBER: slots[s.slot] = ctx->parameters.numbers[s.a]; break;
  case TAKE_STORED_NUMBER: slots[s.slot] = ctx->parameters.stored_numbers[s.a]; break;
  case TAKE_PLANE: slots[s.slot] = plane[cells->at + n]; break;
  case TAKE_LITERAL: slots[s.slot] = s.literal; break;
  case OPERATE: slots[s.slot] = operated(s, is_inlined, slots[s.a], slots[s.b], slots[s.c]); break;
  case GIVE_OUTPUT:
    if (s.b != STIFFNESS || cells->measures)
      ((real *)cells->outputs[s.b])[n] = (real)slots[s.a];
  }
}

// The recipe defines ROUTINES as a list of these two.
#define BEGIN_ROUTINE(number, slot_count)                                                          \
  }                                                                                                \
  if (kind == (number)) {                                                                          \
    double slots[slot_count];
#define STATEMENT(is_inlined, its_action, op, ...)                                                 \
  perform(ctx, cells, n, {(statement_kind)(its_action), (opcode)(op), __VA_ARGS__}, is_inlined,    \
          slots);

INLINE void run_routine(const context *ctx, routine_kind kind, const routine_cells *cells,
                        int first, int count) {
  UNROLL for (int n = first; n < first + count; n++) {
    { ROUTINES }
  }
}
#else
void interpret_routine(const context *, routine_kind, const routine_cells *, span, bool is_single);

INLINE void run_routine(const context *ctx, routine_kind kind, const routine_cells *cells,
                        int first, int count) {
  interpret_routine(ctx, kind, cells, (span){first, count}, sizeof(real) == sizeof(float));
}
#endif

#endif
