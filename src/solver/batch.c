#include "batch.h"

#include <math.h>

#include "scheme/time_step.h"
#include "state/maps/maps.h"
#include "state/margins/margins.h"
#include "step.h"

context context_of_batch(const flow_state *state, const batch_setup *setup) {
  context ctx = context_of_step(state);
  ctx.model = with_method(ctx.model, setup->method);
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
  const bool has_maps = state->maps.count > 0 && taken > 0;
  if (has_maps && state->ranks->count > 1) // the step may have failed on another rank
    share_clock(state, after->patch.clock);
  if (has_maps)
    queue_maps(state, &after->patch.planes, after->patch.clock);
  state->storage.is_behind_next_step = is_behind_next && !has_maps;
  if (hooks->after_step && taken > 0)
    hooks->after_step(hooks->context, &after->patch.planes, after->patch.clock,
                      state->step + taken);
  state->storage.is_behind_next_step = false;
}

// And not just by a pulse, or by the memory of one.
static bool is_set_by_sources(step_clock before, step_clock after) {
  return before.haste == 0 && after.source_speed > 0.5 * before.source_speed &&
         before.source_speed > fmax(before.speed, before.inflow_speed);
}

batch_status take_batch(flow_state *state, const batch_setup *setup, int count, double *times) {
  const batch_hooks *hooks = &setup->hooks;
  storage *store = &state->storage;
  bring_maps_up_to_date(state);
  step_clock clocks[MAX_BATCH + 1] = {{state->time, state->signal_speed, 0, state->source_speed}};
  for (int n = 1; n <= count; n++)
    clocks[n].time = NOT_REACHED;
  copy_bytes(store, setup->clocks, clocks, (size_t)(count + 1) * sizeof *clocks);
  context ctx = context_of_batch(state, setup);
  int queued = 0;
  for (; queued < count && prepare_step(state, &ctx); queued++) {
    queue_step(state, &ctx, setup->tile);
    if (setup->corrections)
      queue_corrections(setup->corrections, state, &ctx);
    if (setup->after_each)
      launch_with(store, &ctx, setup->after_each);
    show_step(state, hooks, &ctx, queued, true);
    ctx.patch.planes = planes_after_steps(state, queued + 1);
    ctx.patch.start = ctx.patch.planes; // as the march has it, so that a crew keeps one copy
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
    *setup->sources_set_step |= is_set_by_sources(clocks[good], clocks[good + 1]);
    if (setup->corrections)
      note_corrections(setup->corrections, clocks[good + 1]);
  }
  note_steps(state, setup->is_trial ? 0 : good, clocks[good]);
  if (has_bad_boundary(clocks[good]))
    return BATCH_BAD_BOUNDARY;
  if (good < count && status_of(clocks[good + 1]) == STEP_TOO_LONG) {
    // A formula may be finite in a step that is shorter.
    const double asked = clocks[good + 1].source_speed,
                 taken = ctx.parameters.cfl * ctx.patch.spacing / plan_step(clocks[good], &ctx).dt;
    note_source_speed(state, fmin(asked, (isinf(asked) ? 4 : 1e6) * taken));
    return BATCH_TOO_LONG;
  }
  if (good == count || status_of(clocks[good + 1]) != STEP_UNPHYSICAL)
    return BATCH_DONE;
  return setup->corrections && add_correction_passes(setup->corrections, store, clocks[good + 1])
             ? BATCH_NEEDS_CORRECTION
             : BATCH_UNPHYSICAL_CELL;
}

bool has_good_boundaries(flow_state *state, const batch_setup *setup) {
  storage *store = &state->storage;
  step_clock now = {state->time, state->signal_speed, 0};
  copy_bytes(store, setup->clocks, &now, sizeof now);
  const context ctx = context_of_batch(state, setup);
  fill_sides(store, &ctx);
  gather_clocks(state, &now, setup->clocks, 1);
  return !has_bad_boundary(now);
}
