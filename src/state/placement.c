// Chooses a flow's device and patch, and refuses what does not fit.
#include "state.h"

#include <math.h>

#include "device.h"
#include "grid/grid.h"
#include "state/context.h"

static bool check_tiles(const storage *store, const compute_settings *compute, report *r) {
  return check_tile(store, fill_shock_tube_kernel, 1, compute->init_tile, "compute.tiles.init",
                    r) &&
         check_tile(store, filter_kernel, 1, compute->filter_tile, "compute.tiles.filter", r) &&
         check_tile(store, filter_kernel, 2, compute->blocked_filter_tile,
                    "compute.tiles.filter_chain", r) &&
         check_tile(store, march_kernel, 1, compute->step_tile, "compute.tiles.step", r);
}

static bool check_memory(const flow_state *state, int count, report *r) {
  const storage *store = &state->storage;
  const backend *rt = store->backend;
  const mesh *m = &store->context.patch.grid;
  const int sharers = rt->is_host ? state->ranks->node_count : 1;
  const double needed = plane_bytes(rt, store->value_size, &store->context.patch, count);
  const double available = (double)store->device.free_bytes / sharers;
  if (needed + 2 * STAGING_BYTES <= available)
    return true;
  // Padding does not shrink with the grid, so search for what fits.
  patch smaller = store->context.patch;
  double scale = sqrt(available / needed);
  do {
    scale *= 0.97;
    smaller.grid.nx = (int)fmax(1, scale * m->nx);
    smaller.rows = (int)fmax(1, scale * store->context.patch.rows);
  } while (scale > 1e-9 &&
           plane_bytes(rt, store->value_size, &smaller, count) + 2 * STAGING_BYTES > available);
  return refuse(
      r,
      "%sa %dx%d grid needs %s (%.0f bytes) of %s memory%s, but %s is free; about %dx%.0f "
      "would fit%s",
      is_stretched(m) ? "grid.fine asks for too many cells: " : "", m->nx, m->ny,
      bytes_text(needed).text, needed, rt->is_host ? "host" : "GPU",
      state->ranks->count > 1 ? " on each rank" : "", bytes_text(available).text, smaller.grid.nx,
      fmax(1, floor(scale * m->ny)),
      store->value_size == sizeof(double) ? ", or twice the cells in single precision" : "");
}

static void take_seat(flow_state *state, const problem *p, report *r) {
  const member_seat *seat = state->compute.seat;
  storage *store = &state->storage;
  state->compute.threads = seat->threads;
  if (!seat->crew) {
    const int threads = threads_for_grid(p, &(compute_settings){0}, state->ranks);
    open_device(store, BACKEND_CPU, p->precision, 0, least_int(threads, seat->threads), r,
                &(report){0});
    return;
  }
  store->backend = &cuda_backend;
  store->value_size = value_size_of(p);
  borrow_from_crew(&store->device, seat->crew);
}

static void choose_device(flow_state *state, const problem *p, const progress *observer,
                          report *r) {
  const compute_settings *compute = &state->compute;
  const ranks *all = state->ranks;
  storage *store = &state->storage;
  const int gpus = compute->backend == BACKEND_CPU ? 0 : cuda_backend.count_devices();
  const int gpu = gpus > 0 && compute->device < gpus
                      ? ((int)compute->device + all->node_rank) % gpus
                      : (int)compute->device;
  const int threads = threads_for_grid(p, compute, all);
  report why_not_gpu = {0};
  open_device(store, compute->backend, p->precision, gpu, threads, r, &why_not_gpu);
  if (!all_agree(all, r))
    return;

  double any_on_host = store->backend->is_host;
  share_maximum(all, &any_on_host, 1);
  if (any_on_host > 0 && !store->backend->is_host) {
    close_device(store);
    open_device(store, BACKEND_CPU, p->precision, gpu, threads, r, &why_not_gpu);
    elaborate(&why_not_gpu, "warning: running on the CPU: another rank has no GPU");
  }
  if (*why_not_gpu.message)
    tell(observer, "%s", why_not_gpu.message);
}

static bool place_rows(flow_state *state, const problem *p, const compute_settings *compute,
                       const ranks *all, span rows, const progress *observer, report *r) {
  storage *store = &state->storage;
  state->ranks = all;
  state->table = field_table_of(p);
  state->compute = *compute;
  store->times_parts = compute->time_parts;
  if (compute->seat)
    take_seat(state, p, r);
  else
    choose_device(state, p, observer, r);
  store->context = context_of(p, rows);
  if (is_clean(r) && check_tiles(store, compute, r))
    check_memory(state, count_of_planes(p), r);
  return all_agree(all, r);
}

bool place_state(flow_state *state, const problem *p, const compute_settings *compute,
                 const ranks *all, const progress *observer, report *r) {
  return place_rows(state, p, compute, all, rows_of_rank(all, p->mesh.ny), observer, r);
}

bool place_whole_grid(flow_state *state, const problem *p, const compute_settings *compute,
                      const ranks *all, const progress *observer, report *r) {
  return place_rows(state, p, compute, all, (span){0, p->mesh.ny}, observer, r);
}
