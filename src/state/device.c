#include "device.h"

#include "base/cores.h"
#include "problem/axes.h"

// Threads meet several times in a step, and on a busy machine each meeting can cost a time slice.
// With fewer cells than this, a thread gains too little on an idle machine to be worth that.
enum { LEAST_CELLS_PER_THREAD = 16384 };

// The cut cells make a step on a small grid about so many times as slow.
enum { COST_WITH_BODIES = 4 };

int threads_for_grid(const problem *p, const compute_settings *compute, const ranks *all) {
  const mesh m = mesh_with_margins(p->mesh, p->bodies.count > 0 ? BOTH_AXES : 0);
  const double cells =
      (double)m.nx * m.ny * (p->bodies.count > 0 ? COST_WITH_BODIES : 1) / all->count;
  return choose_threads(compute->threads, all->cores, cells / LEAST_CELLS_PER_THREAD);
}

bool open_device(storage *store, backend_choice wanted, precision_choice precision, int gpu,
                 int threads, report *r, report *why_not_gpu) {
  store->value_size = precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
  why_not_gpu->message[0] = '\0';
  if (wanted != BACKEND_CPU) {
    store->backend = &cuda_backend;
    if (cuda_backend.open(&store->device, gpu, threads))
      return true;
    const int count = cuda_backend.count_devices();
    if (count > 0 && gpu >= count)
      refuse(r, "%s", store->device.failure);
    else if (wanted == BACKEND_CUDA)
      (store->device.is_out_of_memory ? refuse : fail)(r, "the cuda back end cannot start: %s",
                                                       store->device.failure);
    else
      elaborate(why_not_gpu, "%srunning on the CPU: %s",
                store->device.is_absent ? "" : "warning: ", store->device.failure);
    close_device(store);
    if (!is_clean(r))
      return false;
  }
  store->backend = &cpu_backend;
  return cpu_backend.open(&store->device, 0, threads) || fail(r, "%s", store->device.failure);
}

void close_device(storage *store) {
  if (store->backend)
    store->backend->close(&store->device);
  store->backend = NULL;
}

bool check_tile(const storage *store, kernel_id kernel, int passes, tile shape, const char *label,
                report *r) {
  const tile_rule rule = store->backend->tile_rule(kernel, &store->context.model, passes);
  const int multiple = rule.width_multiple;
  const int rounded =
      shape.width < multiple ? multiple : (shape.width + multiple / 2) / multiple * multiple;
  const tile nearest = {rounded < rule.max_width ? rounded : rule.max_width,
                        shape.height < rule.max_height ? shape.height : rule.max_height};
  short_text step = {""};
  if (multiple > 1)
    snprintf(step.text, sizeof step.text, "a multiple of %d and ", multiple);
  return shape.width == 0 || (nearest.width == shape.width && nearest.height == shape.height) ||
         refuse(r,
                "%s: the %s back end cannot run a %dx%d tile here: the width must be "
                "%sat most %d, and the height at most %d; the nearest is %dx%d",
                label, store->backend->name, shape.width, shape.height, step.text, rule.max_width,
                rule.max_height, nearest.width, nearest.height);
}
