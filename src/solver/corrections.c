#include "corrections.h"

#include "kernels.h"
#include "scheme/flux_correction.h"
#include "step.h"

enum { FIRST_PASSES = 2, MOST_PASSES = 32, PATIENCE = 256 };

void close_corrections(correction_queue *queue, storage *store) {
  release_array(store, queue->allocation);
}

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

void queue_corrections(const correction_queue *queue, flow_state *state, const context *step) {
  if (queue->passes == 0)
    return;
  context ctx = *step;
  for (ctx.substep = (substep){.is_correction = true, .marks = queue->marks};
       prepare_inspection(state, &ctx); ctx.substep.pass++) {
    launch_with(&state->storage, &ctx, JOB(mark_faults, inspected_cells(&ctx), 0));
    if (ctx.substep.pass == queue->passes)
      break;
    if (state->ranks->count > 1)
      share_clock(state, ctx.patch.clock + 1);
    queue_step(state, &ctx, (tile){0});
  }
}

void note_corrections(correction_queue *queue, step_clock after) {
  const int needed = (int)after.correction_passes;
  queue->cells += (int64_t)after.corrected_cells;
  queue->recent_passes = needed > queue->recent_passes ? needed : queue->recent_passes;
  if (++queue->recent_steps < PATIENCE)
    return;
  queue->passes = least_int(queue->passes, 2 * queue->recent_passes);
  queue->recent_steps = queue->recent_passes = 0;
}

// A failure shows when the device is next finished.
static void allocate_marks(correction_queue *queue, storage *store) {
  if (!queue->allocation)
    queue->allocation = device_array(store, NULL, values_in_plane(store));
  queue->marks =
      queue->allocation ? (cell_mark *)queue->allocation + values_before_domain(store) : NULL;
}

bool add_correction_passes(correction_queue *queue, storage *store, step_clock after) {
  const bool found_new_faults = queue->passes == 0 || after.correction_passes > queue->passes;
  if (!found_new_faults || queue->passes == MOST_PASSES)
    return false;
  allocate_marks(queue, store);
  expect_corrections(store);
  queue->passes = queue->passes == 0 ? FIRST_PASSES : least_int(4 * queue->passes, MOST_PASSES);
  queue->recent_steps = 0;
  queue->recent_passes = queue->passes / 2;
  return true;
}
