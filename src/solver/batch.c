#include "batch.h"

#include <math.h>

#include "physics/time_step.h"

static void step_rows(storage *store, const batch_setup *setup, const planes *p, step_clock *clock,
                      span rows) {
  store->backend->step(&store->device, &store->subdomain, p, &setup->scheme, clock, rows,
                       setup->tile);
}

static bool has_timed_side(const scheme *s) {
  return s->is_timed[LEFT] || s->is_timed[RIGHT] || s->is_timed[BOTTOM] || s->is_timed[TOP];
}

// Returns false if the host knows that the clock has stopped.
static bool share_and_go_on(flow_state *state, const scheme *s, step_clock *clock) {
  return state->ranks->count == 1 || is_running(share_clock(state, clock), s);
}

static bool fill_ghost_cells(flow_state *state, const scheme *s, const planes *p,
                             step_clock *clock) {
  storage *store = &state->storage;
  if (has_timed_side(s) && !share_and_go_on(state, s, clock))
    return false;
  store->backend->fill_ghost_cells(&store->device, &store->subdomain, p, s, clock, GHOSTS_AT_START);
  if (!share_and_go_on(state, s, clock))
    return false;
  if (has_timed_side(s))
    store->backend->fill_ghost_cells(&store->device, &store->subdomain, p, s, clock,
                                     GHOSTS_AT_MIDDLE);
  return true;
}

// The rows that need no halo are stepped while it travels.
static void step_among_ranks(flow_state *state, const batch_setup *setup, const planes *p,
                             step_clock *clock) {
  storage *store = &state->storage;
  const int rows = store->subdomain.rows, depth = store->subdomain.ghost_depth;
  const int inner = rows - 2 * depth;
  start_halo(&state->halo, store, state->ranks, p, state->table.variables[CONSERVED_VARIABLES],
             state->table.independent, depth);
  if (inner > 0)
    step_rows(store, setup, p, clock, (span){depth, inner});
  finish_halo(&state->halo, store, state->ranks);
  step_rows(store, setup, p, clock, (span){0, inner > 0 ? depth : rows});
  if (inner > 0)
    step_rows(store, setup, p, clock, (span){rows - depth, depth});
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
    if (!fill_ghost_cells(state, &setup->scheme, &p, clock))
      break;
    if (state->ranks->count == 1)
      step_rows(store, setup, &p, clock, (span){0, store->subdomain.rows});
    else
      step_among_ranks(state, setup, &p, clock);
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
    if (setup->repairs)
      note_repairs(setup->repairs, clocks[good + 1]);
  }
  note_steps(state, good, clocks[good]);
  if (has_bad_boundary(clocks[good]))
    return BATCH_BAD_BOUNDARY;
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
  gather_clocks(state, &now, setup->clocks, 1);
  return has_bad_boundary(now) ? BATCH_BAD_BOUNDARY : BATCH_DONE;
}
