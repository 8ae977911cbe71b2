#include "repairs.h"

#include "clocks.h"
#include "physics/repair.h"
#include "step.h"

enum { FIRST_ROUNDS = 2, MOST_ROUNDS = 32, PATIENCE = 256 };

void close_repairs(repair_queue *queue, storage *store) { release_array(store, queue->allocation); }

// Several ranks meet in every step in any case, so they launch only what is needed.
static bool prepare_inspection(flow_state *state, const planes *after, step_clock *clock,
                               int round) {
  if (state->ranks->count == 1)
    return true;
  const step_clock reached = share_clock(state, clock + 1);
  if (!needs_inspection(&reached, round))
    return false;
  start_halo(&state->halo, &state->storage, state->ranks, after,
             state->table.variables[CONSERVED_VARIABLES], state->table.independent,
             state->storage.subdomain.bodies.map ? state->storage.subdomain.ghost_depth : 1);
  finish_halo(&state->halo, &state->storage, state->ranks);
  return true;
}

void queue_repairs(const repair_queue *queue, flow_state *state, const scheme *s,
                   const planes *before, const planes *after, step_clock *clock) {
  storage *store = &state->storage;
  for (int round = 0; queue->rounds > 0 && prepare_inspection(state, after, clock, round);
       round++) {
    store->backend->inspect(&store->device, &store->subdomain, after, clock, queue->marks, round);
    if (round == queue->rounds)
      break;
    if (state->ranks->count > 1)
      share_clock(state, clock + 1);
    scheme again = *s;
    again.marks = queue->marks;
    again.round = round;
    queue_step(state, &again, (tile){0}, before, clock);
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
  const subdomain *sub = &store->subdomain;
  const size_t row = sub->pitch / store->backend->value_size,
               beyond = sub->grid.ny == 1 ? 0 : (size_t)sub->ghost_depth;
  if (!queue->allocation)
    queue->allocation = device_array(store, NULL, ((size_t)sub->rows + 2 * beyond) * row);
  queue->marks = queue->allocation ? (cell_mark *)queue->allocation + beyond * row +
                                         ROW_LEAD / store->backend->value_size
                                   : NULL;
}

bool add_repair_rounds(repair_queue *queue, storage *store, step_clock after) {
  const bool found_new_faults = queue->rounds == 0 || after.repair_rounds > queue->rounds;
  if (!found_new_faults || queue->rounds == MOST_ROUNDS)
    return false;
  allocate_marks(queue, store);
  queue->rounds = queue->rounds == 0 ? FIRST_ROUNDS : least_int(4 * queue->rounds, MOST_ROUNDS);
  queue->recent_steps = 0;
  queue->recent_rounds = queue->rounds / 2;
  return true;
}
