#include "repairs.h"

#include "clocks.h"
#include "kernels.h"
#include "scheme/flux_correction.h"
#include "step.h"

enum { FIRST_ROUNDS = 2, MOST_ROUNDS = 32, PATIENCE = 256 };

void close_repairs(repair_queue *queue, storage *store) { release_array(store, queue->allocation); }

// Several ranks meet in every step in any case, so they launch only what is needed.
static bool prepare_inspection(flow_state *state, const context *ctx) {
  if (state->ranks->count == 1)
    return true;
  if (!may_have_faults(share_clock(state, ctx->patch.clock + 1), ctx->substep.pass))
    return false;
  exchange_rows(state, &ctx->patch.results, state->table.independent,
                ctx->model.has_bodies ? ctx->patch.ghost_depth : 1);
  return true;
}

void queue_repairs(const repair_queue *queue, flow_state *state, const context *step) {
  if (queue->rounds == 0)
    return;
  context ctx = *step;
  for (ctx.substep = (substep){.is_correction = true, .marks = queue->marks};
       prepare_inspection(state, &ctx); ctx.substep.pass++) {
    launch_with(&state->storage, &ctx, JOB(mark_faults, inspected_cells(&ctx), 0));
    if (ctx.substep.pass == queue->rounds)
      break;
    if (state->ranks->count > 1)
      share_clock(state, ctx.patch.clock + 1);
    queue_step(state, &ctx, (tile){0});
  }
}

void note_repairs(repair_queue *queue, step_clock after) {
  const int needed = (int)after.repair_rounds;
  queue->cells += (int64_t)after.repaired_cells;
  queue->recent_rounds = needed > queue->recent_rounds ? needed : queue->recent_rounds;
  if (++queue->recent_steps < PATIENCE)
    return;
  queue->rounds = least_int(queue->rounds, 2 * queue->recent_rounds);
  queue->recent_steps = queue->recent_rounds = 0;
}

// A failure shows when the device is next finished.
static void allocate_marks(repair_queue *queue, storage *store) {
  const patch *local = &store->context.patch;
  const size_t row = local->pitch / store->value_size,
               beyond = local->grid.ny == 1 ? 0 : (size_t)local->ghost_depth;
  if (!queue->allocation)
    queue->allocation = device_array(store, NULL, ((size_t)local->rows + 2 * beyond) * row);
  queue->marks = queue->allocation
                     ? (cell_mark *)queue->allocation + beyond * row + ROW_LEAD / store->value_size
                     : NULL;
}

bool add_repair_rounds(repair_queue *queue, storage *store, step_clock after) {
  const bool found_new_faults = queue->rounds == 0 || after.repair_rounds > queue->rounds;
  if (!found_new_faults || queue->rounds == MOST_ROUNDS)
    return false;
  allocate_marks(queue, store);
  expect_corrections(store);
  queue->rounds = queue->rounds == 0 ? FIRST_ROUNDS : least_int(4 * queue->rounds, MOST_ROUNDS);
  queue->recent_steps = 0;
  queue->recent_rounds = queue->rounds / 2;
  return true;
}
