#include "batch.h"

#include <math.h>

#include "physics/time_step.h"

// Brings clocks to the host, with the speeds of all ranks. A failed device stops them all.
static void gather_clocks(flow_state *state, step_clock *to, const step_clock *from, int count) {
  copy_bytes(&state->storage, to, from, (size_t)count * sizeof *to);
  for (int n = 0; n < count && *state->storage.device.failure; n++)
    to[n] = (step_clock){NOT_REACHED, INFINITY, 0};
  share_maximum(state->ranks, &to->time, (size_t)count * (sizeof *to / sizeof(double)));
}

static void step_rows(storage *store, const batch_setup *setup, const planes *p, step_clock *clock,
                      span rows) {
  store->backend->step(&store->device, &store->subdomain, p, &setup->scheme, clock, rows,
                       setup->tile);
}

// The rows that need no halo are stepped while it travels. Returns whether the clock runs.
static bool step_among_ranks(flow_state *state, const batch_setup *setup, const planes *p,
                             step_clock *clock) {
  storage *store = &state->storage;
  const int rows = store->subdomain.rows, depth = store->subdomain.ghost_depth;
  const int inner = rows - 2 * depth;
  step_clock now;
  gather_clocks(state, &now, clock, 1);
  if (!is_running(now, &setup->scheme))
    return false;
  copy_bytes(store, clock, &now, sizeof now);
  start_halo(&state->halo, store, state->ranks, p, state->table.variables[CONSERVED_VARIABLES],
             state->table.independent, depth);
  if (inner > 0)
    step_rows(store, setup, p, clock, (span){depth, inner});
  finish_halo(&state->halo, store, state->ranks);
  step_rows(store, setup, p, clock, (span){0, inner > 0 ? depth : rows});
  if (inner > 0)
    step_rows(store, setup, p, clock, (span){rows - depth, depth});
  return true;
}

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
    store->backend->fill_ghost_cells(&store->device, &store->subdomain, &p, &setup->scheme, clock);
    if (state->ranks->count == 1)
      step_rows(store, setup, &p, clock, (span){0, store->subdomain.rows});
    else if (!step_among_ranks(state, setup, &p, clock))
      break;
    const planes after = planes_after_steps(state, n + 1);
    if (hooks->after_step)
      hooks->after_step(hooks->context, &after, clock + 1, state->step + n + 1);
  }
  if (hooks->meanwhile)
    hooks->meanwhile(hooks->context);
  gather_clocks(state, clocks, setup->clocks, count + 1);

  int good = 0;
  for (; good < count && status_of(clocks[good + 1]) == STEP_GOOD; good++)
    times[good] = clocks[good + 1].time;
  note_steps(state, good, clocks[good]);
  if (has_bad_boundary(clocks[good]))
    return BATCH_BAD_BOUNDARY;
  return good < count && status_of(clocks[good + 1]) == STEP_UNPHYSICAL ? BATCH_UNPHYSICAL_CELL
                                                                        : BATCH_DONE;
}

batch_status try_boundaries(flow_state *state, const batch_setup *setup) {
  storage *store = &state->storage;
  step_clock now = {state->time, state->signal_speed, 0};
  copy_bytes(store, setup->clocks, &now, sizeof now);
  store->backend->fill_ghost_cells(&store->device, &store->subdomain, &store->planes,
                                   &setup->scheme, setup->clocks);
  gather_clocks(state, &now, setup->clocks, 1);
  return has_bad_boundary(now) ? BATCH_BAD_BOUNDARY : BATCH_DONE;
}
