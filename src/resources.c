// A run's device and its memory there.
#include <math.h>

#include "run.h"

static bool check_tiles(flowinit_run *run) {
  const fields *f = &run->fields;
  const config *c = &run->config;
  report *r = &run->report;
  return check_tile(f, KERNEL_INIT, 1, c->compute.init_tile, "compute.tiles.init", r) &&
         check_tile(f, KERNEL_FILTER, 1, c->compute.filter_tile, "compute.tiles.filter", r) &&
         check_tile(f, KERNEL_FILTER, 2, c->compute.blocked_filter_tile,
                    "compute.tiles.filter_chain", r) &&
         check_tile(f, KERNEL_STEP, 1, c->compute.step_tile, "compute.tiles.step", r);
}

static bool check_memory(flowinit_run *run) {
  const fields *f = &run->fields;
  const runtime *rt = f->backend->runtime;
  const mesh *m = &run->config.mesh;
  const int sharers = rt->is_host ? run->ranks.node_count : 1;
  const double needed = plane_bytes(rt, f->backend->value_size, &f->subdomain, FLOW_FIELDS);
  const double available = (double)f->device.free_bytes / sharers;
  if (needed + 2 * STAGE_BYTES <= available)
    return true;
  // Padding does not shrink with the grid, so search for what fits.
  subdomain smaller = f->subdomain;
  double scale = sqrt(available / needed);
  do {
    scale *= 0.97;
    smaller.grid.nx = (int)fmax(1, scale * m->nx);
    smaller.rows = (int)fmax(1, scale * f->subdomain.rows);
  } while (scale > 1e-9 &&
           plane_bytes(rt, f->backend->value_size, &smaller, FLOW_FIELDS) + 2 * STAGE_BYTES >
               available);
  return refuse(
      &run->report,
      "a %dx%d grid needs %s (%.0f bytes) of %s memory%s, but %s is free; about %dx%.0f "
      "would fit%s",
      m->nx, m->ny, bytes_text(needed).text, needed, rt->is_host ? "host" : "GPU",
      run->ranks.count > 1 ? " on each rank" : "", bytes_text(available).text, smaller.grid.nx,
      fmax(1, floor(scale * m->ny)),
      f->backend->value_size == sizeof(double) ? ", or twice the cells in single precision" : "");
}

bool open_run_device(flowinit_run *run) {
  fields *f = &run->fields;
  config c = run->config;
  const int gpus = c.compute.backend == BACKEND_CPU ? 0 : cuda_runtime.count_devices();
  const int gpu = gpus > 0 && c.compute.device < gpus
                      ? ((int)c.compute.device + run->ranks.node_rank) % gpus
                      : (int)c.compute.device;
  const int threads = c.compute.threads == UNSET ? run->ranks.threads : (int)c.compute.threads;
  report why_not_gpu = {0};
  open_device(f, &c, gpu, threads, &run->report, &why_not_gpu);
  if (!agree(run))
    return false;

  double any_on_host = f->backend->runtime->is_host;
  share_maximum(&run->ranks, &any_on_host, 1);
  if (any_on_host > 0 && !f->backend->runtime->is_host) {
    close_device(f);
    c.compute.backend = BACKEND_CPU;
    open_device(f, &c, gpu, threads, &run->report, &why_not_gpu);
    elaborate(&why_not_gpu, "another rank has no GPU");
  }
  if (*why_not_gpu.message)
    tell(run, "running on the CPU: %s", why_not_gpu.message);
  f->subdomain = subdomain_of(&c, rows_of_rank(&run->ranks, c.mesh.ny));
  if (is_clean(&run->report) && check_tiles(run))
    check_memory(run);
  return agree(run);
}

bool allocate_run(flowinit_run *run) {
  fields *f = &run->fields;
  const config *c = &run->config;
  if (allocate_planes(f, FLOW_FIELDS, &run->report)) {
    prepare_halo(&run->halo, f, &run->ranks);
    run->formulas = (program){
        device_array(f, c->program.code, (size_t)c->code_length * sizeof(instruction)),
        device_array(f, c->program.regions, (size_t)c->region_count * sizeof(compiled_region)),
        c->program.seed};
    run->clocks = device_array(f, NULL, (MAX_BATCH + 1) * sizeof(step_clock));
    run->row_reductions = device_array(f, NULL, REDUCTION_ROWS * sizeof(row_reduction));
  }
  double widest = (double)f->subdomain.pitch;
  share_maximum(&run->ranks, &widest, 1);
  if (widest != (double)f->subdomain.pitch)
    fail(&run->report, "the ranks' devices pad their rows differently");
  return finish_and_agree(run);
}

void release_run(flowinit_run *run) {
  fields *f = &run->fields;
  if (!f->backend)
    return;
  void *const arrays[] = {(void *)run->formulas.code, (void *)run->formulas.regions, run->clocks,
                          run->row_reductions};
  for (int n = 0; n < LENGTH_OF(arrays); n++)
    f->backend->runtime->release(&f->device, arrays[n]);
  run->formulas = (program){0};
  run->clocks = NULL;
  run->row_reductions = NULL;
  release_halo(&run->halo, f);
  release_planes(f);
  close_device(f);
  run->has_state = false;
}
