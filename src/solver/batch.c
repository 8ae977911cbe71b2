#include "batch.h"

#include <math.h>

#include "scheme/time_step.h"
#include "step.h"

context context_of_batch(const flow_state *state, const batch_setup *setup) {
  context ctx = state->storage.context;
  ctx.model = setup->is_first_order ? at_first_order(ctx.model) : ctx.model;
  ctx.parameters.cfl *= setup->cfl_share;
  ctx.parameters.max_dt *= setup->max_dt_share;
  ctx.patch.results = planes_after_steps(state, 1);
  ctx.patch.clock = setup->clocks;
  ctx.patch.target = setup->target;
  ctx.patch.pause = setup->pause;
  return ctx;
}

// A step leaves the planes that it reads as they are. So the watchers of one step are queued behind
// the next, where a GPU can run them beside its march.
static void show_step(flow_state *state, const batch_hooks *hooks, const context *after, int taken,
                      bool is_behind_next) {
  state->storage.is_behind_next_step = is_behind_next;
  if (hooks->after_step && taken > 0)
    hooks->after_step(hooks->context, &after->patch.planes, after->patch.clock,
                      state->step + taken);
  state->storage.is_behind_next_step = false;
}

batch_status take_batch(flow_state *state, const batch_setup *setup, int count, double *times) {
  const batch_hooks *hooks = &setup->hooks;
  storage *store = &state->storage;
  step_clock clocks[MAX_BATCH + 1] = {{state->time, state->signal_speed, 0}};
  for (int n = 1; n <= count; n++)
    clocks[n].time = NOT_REACHED;
  copy_bytes(store, setup->clocks, clocks, (size_t)(count + 1) * sizeof *clocks);
  context ctx = context_of_batch(state, setup);
  int queued = 0;
  for (; queued < count && prepare_step(state, &ctx); queued++) {
    queue_step(state, &ctx, setup->tile);
    if (setup->corrections)
      queue_corrections(setup->corrections, state, &ctx);
    show_step(state, hooks, &ctx, queued, true);
    ctx.patch.planes = planes_after_steps(state, queued + 1);
    ctx.patch.results = planes_after_steps(state, queued + 2);
    ctx.patch.clock++;
  }
  show_step(state, hooks, &ctx, queued, false);
  if (hooks->meanwhile)
    hooks->meanwhile(hooks->context);
  gather_clocks(state, clocks, setup->clocks, count + 1);

  int good = 0;
  for (; good < count && status_of(clocks[good + 1]) == STEP_GOOD; good++) {
    times[good] = clocks[good + 1].time;
    *setup->sources_set_step |=
        clocks[good].source_speed > fmax(clocks[good].speed, clocks[good].inflow_speed);
    if (setup->corrections)
      note_corrections(setup->corrections, clocks[good + 1]);
  }
  note_steps(state, good, clocks[good]);
  if (has_bad_boundary(clocks[good]))
    return BATCH_BAD_BOUNDARY;
  if (has_bad_source(clocks[good]))
    return BATCH_BAD_SOURCE;
  if (good == count || status_of(clocks[good + 1]) != STEP_UNPHYSICAL)
    return BATCH_DONE;
  return setup->corrections && add_correction_passes(setup->corrections, store, clocks[good + 1])
             ? BATCH_NEEDS_CORRECTION
             : BATCH_UNPHYSICAL_CELL;
}

batch_status try_boundaries(flow_state *state, const batch_setup *setup) {
  storage *store = &state->storage;
  step_clock now = {state->time, state->signal_speed, 0};
  copy_bytes(store, setup->clocks, &now, sizeof now);
  const context ctx = context_of_batch(state, setup);
  fill_sides_and_sources(state, &ctx);
  gather_clocks(state, &now, setup->clocks, 1);
  return has_bad_boundary(now) ? BATCH_BAD_BOUNDARY
         : has_bad_source(now) ? BATCH_BAD_SOURCE
                               : BATCH_DONE;
}
