#include "batch.h"

#include <math.h>

#include "physics/time_step.h"
#include "step.h"

batch_status take_batch(flow_state *state, const batch_setup *setup, int count, double *times) {
  const batch_hooks *hooks = &setup->hooks;
  storage *store = &state->storage;
  step_clock clocks[MAX_BATCH + 1] = {{state->time, state->signal_speed, 0}};
  for (int n = 1; n <= count; n++)
    clocks[n].time = NOT_REACHED;
  copy_bytes(store, setup->clocks, clocks, (size_t)(count + 1) * sizeof *clocks);
  for (int n = 0; n < count; n++) {
    const planes p = planes_after_steps(state, n);
    step_clock *clock = setup->clocks + n;
    if (!prepare_step(state, &setup->scheme, &p, clock))
      break;
    queue_step(state, &setup->scheme, setup->tile, &p, clock);
    const planes after = planes_after_steps(state, n + 1);
    if (setup->repairs)
      queue_repairs(setup->repairs, state, &setup->scheme, &p, &after, clock);
    if (hooks->after_step)
      hooks->after_step(hooks->context, &after, clock + 1, state->step + n + 1);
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
  store->backend->fill_ghost_cells(&store->device, &store->subdomain, &store->planes,
                                   &setup->scheme, setup->clocks, GHOSTS_AT_START);
  if (setup->scheme.source_planes[0])
    store->backend->find_sources(&store->device, &store->subdomain, &store->planes, &setup->scheme,
                                 setup->clocks);
  gather_clocks(state, &now, setup->clocks, 1);
  return has_bad_boundary(now) ? BATCH_BAD_BOUNDARY
         : has_bad_source(now) ? BATCH_BAD_SOURCE
                               : BATCH_DONE;
}
