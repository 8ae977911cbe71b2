#include "placement.h"

#include <math.h>

#include "device.h"
#include "subdomain.h"

static bool check_tiles(const storage *store, const compute_settings *compute, report *r) {
  return check_tile(store, KERNEL_INIT, 1, compute->init_tile, "compute.tiles.init", r) &&
         check_tile(store, KERNEL_FILTER, 1, compute->filter_tile, "compute.tiles.filter", r) &&
         check_tile(store, KERNEL_FILTER, 2, compute->blocked_filter_tile,
                    "compute.tiles.filter_chain", r) &&
         check_tile(store, KERNEL_STEP, 1, compute->step_tile, "compute.tiles.step", r);
}

static bool check_memory(const flow_state *state, int count, report *r) {
  const storage *store = &state->storage;
  const runtime *rt = store->backend->runtime;
  const mesh *m = &store->subdomain.grid;
  const int sharers = rt->is_host ? state->ranks->node_count : 1;
  const double needed = plane_bytes(rt, store->backend->value_size, &store->subdomain, count);
  const double available = (double)store->device.free_bytes / sharers;
  if (needed + 2 * STAGE_BYTES <= available)
    return true;
  // Padding does not shrink with the grid, so search for what fits.
  subdomain smaller = store->subdomain;
  double scale = sqrt(available / needed);
  do {
    scale *= 0.97;
    smaller.grid.nx = (int)fmax(1, scale * m->nx);
    smaller.rows = (int)fmax(1, scale * store->subdomain.rows);
  } while (scale > 1e-9 &&
           plane_bytes(rt, store->backend->value_size, &smaller, count) + 2 * STAGE_BYTES >
               available);
  return refuse(r,
                "a %dx%d grid needs %s (%.0f bytes) of %s memory%s, but %s is free; about %dx%.0f "
                "would fit%s",
                m->nx, m->ny, bytes_text(needed).text, needed, rt->is_host ? "host" : "GPU",
                state->ranks->count > 1 ? " on each rank" : "", bytes_text(available).text,
                smaller.grid.nx, fmax(1, floor(scale * m->ny)),
                store->backend->value_size == sizeof(double)
                    ? ", or twice the cells in single precision"
                    : "");
}

bool place_state(flow_state *state, const problem *p, const compute_settings *compute,
                 const ranks *all, int ghost_depth, const progress *observer, report *r) {
  storage *store = &state->storage;
  state->ranks = all;
  state->table = field_table_of(p);
  state->compute = *compute;
  const int gpus = compute->backend == BACKEND_CPU ? 0 : cuda_runtime.count_devices();
  const int gpu = gpus > 0 && compute->device < gpus
                      ? ((int)compute->device + all->node_rank) % gpus
                      : (int)compute->device;
  const int threads = threads_for_grid(&p->mesh, compute, all);
  report why_not_gpu = {0};
  open_device(store, compute->backend, p->precision, gpu, threads, r, &why_not_gpu);
  if (!all_agree(all, r))
    return false;

  double any_on_host = store->backend->runtime->is_host;
  share_maximum(all, &any_on_host, 1);
  if (any_on_host > 0 && !store->backend->runtime->is_host) {
    close_device(store);
    open_device(store, BACKEND_CPU, p->precision, gpu, threads, r, &why_not_gpu);
    elaborate(&why_not_gpu, "another rank has no GPU");
  }
  if (*why_not_gpu.message)
    tell(observer, "running on the CPU: %s", why_not_gpu.message);
  store->subdomain = subdomain_of(p, rows_of_rank(all, p->mesh.ny), ghost_depth);
  if (is_clean(r) && check_tiles(store, compute, r))
    check_memory(state, count_of_planes(p), r);
  return all_agree(all, r);
}
