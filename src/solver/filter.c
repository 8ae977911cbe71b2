#include "filter.h"

#include "base/clock.h"
#include "grid/grid.h"
#include "state/context.h"

bool has_unequal_cells(const context *ctx) {
  return ctx->model.has_bodies || ctx->model.is_axisymmetric || is_stretched(&ctx->patch.grid);
}

int passes_in_sweep(const storage *store, const filter_stencil *stencil, int64_t passes,
                    int fewest_rows) {
  const int room = is_named(stencil)
                       ? fewest_rows
                       : least_int(fewest_rows, store->context.patch.grid.nx) / stencil->radius;
  return room == 0 || has_unequal_cells(&store->context)
             ? 1
             : store->backend->filter_depth(&store->context.model, stencil,
                                            passes < room ? (int)passes : room);
}

static bool check_result(flow_state *state, const problem *p, report *r) {
  reduction found;
  if (reduce_state(state, &found, r) && found.bad_j >= 0 && p->filter.weights.count > 0)
    refuse(r,
           "filter.weights leave cell (%d, %d) without a finite, positive density and pressure, "
           "or with a fraction below 0; negative weights overshoot at a jump, and may grow on "
           "every pass",
           found.bad_i, found.bad_j);
  return is_clean(r) && check_physical(state, r);
}

// One field's halo travels while the field before it is filtered.
static void sweep(flow_state *state, const problem *p, int passes) {
  storage *store = &state->storage;
  const int *which = state->table.variables[p->filter.variables], count = state->table.independent;
  const int reach = passes * p->filter.stencil.radius;
  start_halo(&state->halo, store, state->ranks, &store->context.patch.planes, &which[0], 1, reach);
  for (int v = 0; v < count; v++) {
    finish_halo(&state->halo, store, state->ranks);
    if (v + 1 < count)
      start_halo(&state->halo, store, state->ranks, &store->context.patch.planes, &which[v + 1], 1,
                 reach);

    const filter_arguments a = {store->context.patch.planes.field[which[v]], spare_plane(state),
                                p->filter.stencil, passes};
    launch(store,
           &(job){has_unequal_cells(&store->context) ? filter_by_volume_kernel : filter_kernel, &a,
                  all_cells(&store->context.patch),
                  passes == 1 ? state->compute.filter_tile : state->compute.blocked_filter_tile,
                  .argument_bytes = sizeof a});
    trade_with_spare_plane(state, which[v]);
  }
  note_changed(state, (variable_set)p->filter.variables);
}

bool filter_state(flow_state *state, const problem *p, progress *observer, phase_cost *cost,
                  report *r) {

  if (!check_physical(state, r) || p->filter.passes == 0)
    return is_clean(r);
  derive_stale_fields(state);

  const double start = seconds_now();
  const int fewest_rows = p->mesh.ny / state->ranks->count;
  double sweeps_per_piece = 1, piece_start = start;
  int sweeps = 0;
  for (int64_t left = p->filter.passes; left > 0;) {
    const int passes = passes_in_sweep(&state->storage, &p->filter.stencil, left, fewest_rows);
    sweep(state, p, passes);
    left -= passes;
    cost->bytes += 2 * state->table.independent * field_bytes(p);
    if (left > 0 && ++sweeps < sweeps_per_piece)
      continue;
    if (!finish_and_agree(state, r))
      return false;
    double seconds = seconds_now() - piece_start;
    share_maximum(state->ranks, &seconds, 1);
    sweeps_per_piece = paced(sweeps, seconds);
    sweeps = 0;
    piece_start = seconds_now();
    const double done = 1 - (double)left / (double)p->filter.passes;
    if (show_progress(observer, state->ranks, "filter", done) == FLOWINIT_STOP && left > 0)
      return report_stop(observer, r);
  }
  settle_pieces(&state->storage, (variable_set)p->filter.variables);
  cost->seconds += seconds_now() - start;
  return check_result(state, p, r);
}
