// The CPU's run of a routine: every statement in turn, on as many cells as the nearest cache holds.
#include "routine/routine.h"

#include "grid/grid.h"

enum { VECTOR = 16, MOST_LANES = 17 * VECTOR };

// A value that is the same in every cell is held in one vector, with a stride of 0.
typedef struct {
  const double *first;
  ptrdiff_t stride; // from a vector to the next
} slot;

// Lanes beyond the `count` of cells repeat the last, up to a whole number of vectors.
typedef struct {
  const context *ctx;
  const routine_cells *cells;
  bool is_single;
  int first, count, lanes;
} lane_run;

#define EACH_IN_VECTOR INDEPENDENT for (int n = 0; n < VECTOR; n++)
#define EACH_VECTOR                                                                                \
  for (double *to = room; to < room + lanes;                                                       \
       to += VECTOR, a.first += a.stride, b.first += b.stride, c.first += c.stride)                \
  EACH_IN_VECTOR

// `room` is none of the operands'.
INLINE slot operate(opcode op, int lanes, double *room, slot a, slot b, slot c) {
  const slot result = {room, a.stride | b.stride | c.stride};
  double second[MOST_LANES];
  lanes = result.stride ? lanes : VECTOR;
#define CASE(op, value)                                                                            \
  case op:                                                                                         \
    EACH_VECTOR {                                                                                  \
      const double p = a.first[n], q = b.first[n], r = c.first[n];                                 \
      (void)q, (void)r;                                                                            \
      to[n] = (value);                                                                             \
    }                                                                                              \
    break;
  switch (op) {
    PLAIN_OPERATIONS(CASE)
    ROUTINE_OPERATIONS(CASE)
  default:
    EACH_VECTOR {
      to[n] = a.first[n];
      second[to - room + n] = b.first[n];
    }
    apply_function(op, lanes, room, second);
  }
  return result;
}

INLINE slot uniform(double value, double *room) {
  EACH_IN_VECTOR room[n] = value;
  return (slot){room, 0};
}

INLINE slot lanes_from(const lane_run *run, const void *values, bool is_single, double *room) {
  const int count = run->count;
  const double *doubles = (const double *)values + run->first;
  const float *floats = (const float *)values + run->first;
  if (!is_single && count == run->lanes)
    return (slot){doubles, VECTOR};
  if (is_single)
    INDEPENDENT for (int n = 0; n < count; n++) room[n] = floats[n];
  else
    INDEPENDENT for (int n = 0; n < count; n++) room[n] = doubles[n];
  for (int n = count; n < run->lanes; n++)
    room[n] = room[count - 1];
  return (slot){room, VECTOR};
}

INLINE slot take(const lane_run *run, const statement *s, double *room) {
  const context *ctx = run->ctx;
  switch (s->action) {
  case TAKE_NUMBER: return uniform(ctx->parameters.numbers[s->a], room);
  case TAKE_STORED_NUMBER: return uniform(ctx->parameters.stored_numbers[s->a], room);
  case TAKE_LITERAL: return uniform(s->literal, room);
  case TAKE_PLANE:
    return lanes_from(
        run, ctx->patch.factor_planes + s->a * ctx->patch.factor_plane_size + run->cells->at, false,
        room);
  default:
    return s->a == STEP_LENGTH ? uniform(run->cells->dt, room)
                               : lanes_from(run, run->cells->inputs[s->a], run->is_single, room);
  }
}

INLINE void give(const lane_run *run, void *output, slot from) {
  const int count = run->count;
  float *floats = (float *)output + run->first;
  double *doubles = (double *)output + run->first;
  const double *values = from.first, only = *values;
  if (run->is_single && from.stride)
    INDEPENDENT for (int n = 0; n < count; n++) floats[n] = (float)values[n];
  else if (run->is_single)
    INDEPENDENT for (int n = 0; n < count; n++) floats[n] = (float)only;
  else if (from.stride)
    INDEPENDENT for (int n = 0; n < count; n++) doubles[n] = values[n];
  else
    INDEPENDENT for (int n = 0; n < count; n++) doubles[n] = only;
}

// Each slot has `size` doubles of room.
VECTORIZED static void run_statements(const routine *code, int count, const lane_run *run,
                                      int size) {
  double room[code->slots * size] __attribute__((aligned(64)));
  slot slots[code->slots];
  // NOLINTBEGIN(clang-analyzer-core.*): it cannot know that a slot is set before it is read
  for (const statement *s = code->statements; s < code->statements + count; s++) {
    double *own = room + (ptrdiff_t)s->slot * size;
    if (s->action == OPERATE)
      slots[s->slot] = operate(s->op, run->lanes, own, slots[s->a], slots[s->b], slots[s->c]);
    else if (s->action == GIVE_OUTPUT)
      give(run, run->cells->outputs[s->b], slots[s->a]);
    else
      slots[s->slot] = take(run, s, own);
  }
  // NOLINTEND(clang-analyzer-core.*)
}

void interpret_routine(const context *ctx, routine_kind kind, const routine_cells *cells,
                       span which, bool is_single) {
  const routine *code = &ctx->parameters.routines[kind];
  const int size = least_int(MOST_LANES, MAX_SLOTS / code->slots * VECTOR),
            count = kind == SOURCE_ROUTINE && !cells->measures ? code->before_last : code->count;
  for (int done = 0; done < which.count; done += size) {
    const int own = least_int(size, which.count - done);
    run_statements(code, count,
                   &(lane_run){ctx, cells, is_single, which.first + done, own,
                               divide_up(own, VECTOR) * VECTOR},
                   size);
  }
}
