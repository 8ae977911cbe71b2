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

batch_status take_batch(flow_state *state, const batch_setup *setup, int count, double *times) {
  const batch_hooks *hooks = &setup->hooks;
  storage *store = &state->storage;
  step_clock clocks[MAX_BATCH + 1] = {{state->time, state->signal_speed, 0}};
  for (int n = 1; n <= count; n++)
    clocks[n].time = NOT_REACHED;
  copy_bytes(store, setup->clocks, clocks, (size_t)(count + 1) * sizeof *clocks);
  context ctx = context_of_batch(state, setup);
  for (int n = 1; n <= count && prepare_step(state, &ctx); n++) {
    queue_step(state, &ctx, setup->tile);
    if (setup->repairs)
      queue_repairs(setup->repairs, state, &ctx);
    ctx.patch.planes = planes_after_steps(state, n);
    ctx.patch.results = planes_after_steps(state, n + 1);
    ctx.patch.clock++;
    if (hooks->after_step)
      hooks->after_step(hooks->context, &ctx.patch.planes, ctx.patch.clock, state->step + n);
  }
  if (hooks->meanwhile)
    hooks->meanwhile(hooks->context);
  gather_clocks(state, clocks, setup->clocks, count + 1);

  int good = 0;
  for (; good < count && status_of(clocks[good + 1]) == STEP_GOOD; good++) {
    times[good] = clocks[good + 1].time;
    *setup->sources_set_step |=
        clocks[good].source_speed > fmax(clocks[good].speed, clocks[good].inflow_speed);
    if (setup->repairs)
      note_repairs(setup->repairs, clocks[good + 1]);
  }
  note_steps(state, good, clocks[good]);
  if (has_bad_boundary(clocks[good]))
    return BATCH_BAD_BOUNDARY;
  if (has_bad_source(clocks[good]))
    return BATCH_BAD_SOURCE;
  if (good == count || status_of(clocks[good + 1]) != STEP_UNPHYSICAL)
    return BATCH_DONE;
  return setup->repairs && add_repair_rounds(setup->repairs, store, clocks[good + 1])
             ? BATCH_NEEDS_REPAIR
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
