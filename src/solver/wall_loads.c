#include "wall_loads.h"

#include <math.h>
#include <stdlib.h>

#include "boundary/side_loads.h"
#include "cut_cells/loads.h"
#include "state/margins/margins.h"
#include "step.h"

static int count_of_row_forces(const flow_state *state, const problem *p) {
  return LOAD_PARTS * p->bodies.count * state->storage.context.patch.rows;
}

void queue_forces(flow_state *state, const problem *p, const planes *from, const evaluation *when,
                  double *row_forces) {
  storage *store = &state->storage;
  if (p->bodies.count == 0)
    return;
  context whole = context_of_step(state);
  whole.patch.planes = *from;
  launch_with(store, &whole,
              JOB(measure_walls, items(store->context.patch.bodies.piece_count), *when));
  launch_on_planes(store, from, JOB(sum_forces, items(count_of_row_forces(state, p)), row_forces));
}

bool measure_forces(flow_state *state, const problem *p, double forces[MAX_BODIES][LOAD_PARTS],
                    report *r) {
  if (p->bodies.count == 0)
    return true;
  storage *store = &state->storage;
  const size_t bytes = (size_t)count_of_row_forces(state, p) * sizeof(double);
  double *rows = allocate_or_fail(r, bytes, 1), *on_device = scratch_array(store, bytes);
  const evaluation now = prepare_quantities(state);
  if (finish_and_agree(state, r)) {
    queue_forces(state, p, &store->context.patch.planes, &now, on_device);
    copy_bytes(store, rows, on_device, bytes);
    reduce_down_rows(state, &(quantity_reduction){.kind = REDUCE_SUM}, 1, rows,
                     LOAD_PARTS * p->bodies.count, (double *)forces, r);
  }
  free(rows);
  return finish_and_agree(state, r);
}

wall_load *gather_wall_loads(flow_state *state, const problem *p, report *r) {
  storage *store = &state->storage;
  const context whole = context_of_step(state);
  const patch *local = &whole.patch;
  const cut_grid *grid = &state->geometry.grid;
  const size_t walls = (size_t)(local->bodies.face_count - local->bodies.first_wall);
  wall_load *all = allocate_or_fail(r, (size_t)grid->faces.count + 1, sizeof *all),
            *own = allocate_or_fail(r, walls + 1, sizeof *own);
  double forces[MAX_BODIES][LOAD_PARTS];
  if (measure_forces(state, p, forces, r) && all && own) {
    if (walls > 0)
      copy_bytes(store, own, local->bodies.loads, walls * sizeof *own);
    for (int n = 0, next = 0; n < grid->faces.count; n++) {
      const int j = grid->pieces[grid->faces.items[n].piece].j - local->first_row;
      if (grid->faces.items[n].kind == ON_WALL && j >= 0 && j < local->rows)
        all[n] = own[next++];
    }
    share_sum(state->ranks, (double *)all,
              (size_t)grid->faces.count * (sizeof *all / sizeof(double)));
  }
  free(own);
  finish_and_agree(state, r);
  return all;
}

wall_load *gather_side_loads(flow_state *state, side which, report *r) {
  storage *store = &state->storage;
  const patch *local = &store->context.patch;
  const size_t length = (size_t)count_along(&local->grid, which < BOTTOM);
  const int own = which < BOTTOM                     ? local->rows
                  : local->sides[which] == SIDE_RANK ? 0
                                                     : local->grid.nx;
  wall_load *all = allocate_or_fail(r, length, sizeof *all),
            *on_device = scratch_array(store, length * sizeof *all);
  const step_clock now = {state->time, state->signal_speed};
  conserved_planes(state);
  context step = context_of_step(state);
  step.patch.clock = device_array(store, &now, sizeof now);
  const side first = which < BOTTOM ? BOTTOM : LEFT;
  if (finish_and_agree(state, r)) {
    fill_sides(store, &step);
    launch_with(store, &step,
                JOB(measure_side, items(own), which,
                    local->hidden[first] - step.patch.hidden[first], on_device));
    if (own > 0)
      copy_bytes(store, all + (which < BOTTOM ? local->first_row : 0), on_device,
                 (size_t)own * sizeof *all);
    share_sum(state->ranks, (double *)all, length * (sizeof *all / sizeof(double)));
  }
  release_array(store, step.patch.clock);
  finish_and_agree(state, r);
  return all;
}
