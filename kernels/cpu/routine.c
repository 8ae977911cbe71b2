// The CPU's run of a routine: every statement in turn, on as many cells as the nearest cache holds.
#include "routine/routine.h"

#include "grid/grid.h"

enum { VECTOR = 8, MOST_LANES = 136 };

typedef struct {
  const context *ctx;
  const routine_cells *cells;
  bool is_single;
  int first, count;
} lane_run;

#define EACH INDEPENDENT for (int n = 0; n < count; n++)

// `to` is none of the operands.
INLINE void operate(opcode op, int count, double *to, const double *a, const double *b,
                    const double *c) {
#define CASE(op, result)                                                                           \
  case op:                                                                                         \
    EACH {                                                                                         \
      const double p = a[n], q = b[n];                                                             \
      (void)q;                                                                                     \
      to[n] = (result);                                                                            \
    }                                                                                              \
    break;
  switch (op) {
    PLAIN_OPERATIONS(CASE)
    ROUTINE_OPERATIONS(CASE)
  case OP_SELECT:
    EACH {
      const double if_true = b[n], if_false = c[n];
      to[n] = a[n] != 0 ? if_true : if_false;
    }
    break;
  default: EACH to[n] = a[n]; apply_function(op, count, to, b);
  }
}

// Returns where the value is: in `room`, unless it needs no copy.
INLINE const double *take(const lane_run *run, const statement *s, double *room) {
  const context *ctx = run->ctx;
  const int count = run->count;
  if (s->action == TAKE_PLANE)
    return ctx->patch.factor_planes + s->a * ctx->patch.factor_plane_size + run->cells->at +
           run->first;
  if (s->action != TAKE_INPUT || s->a == STEP_LENGTH) {
    const double value = s->action == TAKE_INPUT           ? run->cells->dt
                         : s->action == TAKE_NUMBER        ? ctx->parameters.numbers[s->a]
                         : s->action == TAKE_STORED_NUMBER ? ctx->parameters.stored_numbers[s->a]
                                                           : s->literal;
    EACH room[n] = value;
    return room;
  }
  if (!run->is_single)
    return (const double *)run->cells->inputs[s->a] + run->first;
  const float *input = (const float *)run->cells->inputs[s->a] + run->first;
  EACH room[n] = input[n];
  return room;
}

INLINE void give(const lane_run *run, void *output, const double *values) {
  const int count = run->count, first = run->first;
  if (run->is_single)
    EACH((float *)output)[first + n] = (float)values[n];
  else
    EACH((double *)output)[first + n] = values[n];
}

VECTORIZED static void run_statements(const routine *code, int count, const lane_run *run,
                                      int lanes) {
  double room[MAX_SLOTS] __attribute__((aligned(64)));
  const double *values[MAX_SLOTS];
  // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that a slot is set before it is read
  for (const statement *s = code->statements; s < code->statements + count; s++) {
    double *own = room + (ptrdiff_t)s->slot * lanes;
    if (s->action == GIVE_OUTPUT) {
      give(run, run->cells->outputs[s->b], values[s->a]);
    } else if (s->action == OPERATE) {
      operate(s->op, run->count, own, values[s->a], values[s->b], values[s->c]);
      values[s->slot] = own;
    } else {
      values[s->slot] = take(run, s, own);
    }
  }
  // NOLINTEND(clang-analyzer-core.*)
}

void interpret_routine(const context *ctx, routine_kind kind, const routine_cells *cells,
                       span which, bool is_single) {
  const routine *code = &ctx->parameters.routines[kind];
  const int most = least_int(MOST_LANES, MAX_SLOTS / code->slots),
            lanes = most < VECTOR ? most : most / VECTOR * VECTOR;
  for (int done = 0; done < which.count; done += lanes)
    run_statements(code,
                   kind == SOURCE_ROUTINE && !cells->measures ? code->before_last : code->count,
                   &(lane_run){ctx, cells, is_single, which.first + done,
                               least_int(lanes, which.count - done)},
                   lanes);
}
