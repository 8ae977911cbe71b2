// Running one kernel, and checking every cell that it writes.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "flows.h"
#include "physics/grid.h"
#include "solver/filter.h"
#include "solver/scheme.h"
#include "state/subdomain.h"

subdomain bench_subdomain(tile size) {
  const problem p = {.mesh = {size.width, size.height, 0.5 * size.width, 0.5 * size.height, 1, 1},
                     .mixture = {1, 0, {BENCH_GAMMA}, {1}}};
  return subdomain_of(&p, (span){0, size.height}, ghost_depth_of(&p));
}

bool open_workload(workload *w, storage *store, int kernel, tile size, const options *o,
                   report *r) {
  *w = (workload){store, kernel, kernel == KERNEL_FILTER ? o->passes : 1, o->stencil};
  if (kernels[kernel].flow) {
    if (open_flow(&w->flow, &kernels[kernel], size, store, r))
      w->storage = storage_of_flow(w->flow);
    return is_clean(r);
  }
  const step_clock clocks[2] = {{.speed = 1}}; // every run takes the same step from the same state
  store->subdomain = bench_subdomain(size);
  w->clocks = device_array(store, clocks, sizeof clocks);
  w->rows = allocate_or_fail(r, STAGE_BYTES, 1);
  return allocate_planes(store, kernels[kernel].planes, r) &&
         make_reference(&w->reference, (kernel_kind)kernel, size.width, size.height, &w->stencil,
                        w->passes, r);
}

void close_workload(workload *w) {
  if (kernels[w->kernel].flow) {
    close_flow(w->flow);
    return;
  }
  release_array(w->storage, w->clocks);
  release_planes(w->storage);
  free(w->reference.answers);
  free(w->rows);
}

static int next_depth(const workload *w, int left, bool plain) {
  return plain || w->kernel != KERNEL_FILTER
             ? 1
             : passes_in_sweep(w->storage, &w->stencil, left, w->storage->subdomain.rows);
}

int sweeps_of_workload(const workload *w, bool plain) {
  int sweeps = 0;
  for (int left = w->passes; left > 0; left -= next_depth(w, left, plain))
    sweeps++;
  return sweeps;
}

// Plane 0 keeps its varied data. Sweeps go to and fro between planes 1 and 2, and end in plane 1.
static tile run_filter(const workload *w, tile shape, bool plain) {
  storage *store = w->storage;
  tile first = shape;
  for (int left = w->passes, from = 0, to = 2 - sweeps_of_workload(w, plain) % 2; left > 0;
       from = to, to = 3 - to) {
    const int depth = next_depth(w, left, plain);
    const bool takes_shape = plain || (depth == 1) == (w->passes == 1);
    const tile used = store->backend->filter(
        &store->device, &store->subdomain, store->planes.field[from], store->planes.field[to],
        &w->stencil, depth, takes_shape ? shape : (tile){0}, plain);
    first = from == 0 ? used : first;
    left -= depth;
  }
  return first;
}

tile run_workload(const workload *w, tile shape, bool plain) {
  storage *store = w->storage;
  const subdomain *sub = &store->subdomain;
  if (w->flow)
    return step_flow(w->flow, shape);
  if (w->kernel == KERNEL_FILTER)
    return run_filter(w, shape, plain);
  if (w->kernel == KERNEL_INIT) {
    const shock_tube tube = bench_tube(sub->grid.nx, sub->grid.ny);
    return store->backend->init_shock_tube(&store->device, sub, &store->planes, &tube, shape,
                                           plain);
  }
  if (w->kernel == KERNEL_STEP) {
    const scheme s = {SCHEME_MUSCL, FLUX_HLLC, LIMITER_MC, BENCH_DT_OVER_DX,
                      INFINITY,     INFINITY,  INFINITY};
    store->backend->fill_ghost_cells(&store->device, sub, &store->planes, &s, w->clocks,
                                     GHOSTS_AT_START);
    return store->backend->step(&store->device, sub, &store->planes, &s, w->clocks,
                                (span){0, sub->rows}, shape);
  }
  return store->backend->stream(&store->device, sub, (kernel_kind)w->kernel, store->planes.field[0],
                                store->planes.field[w->kernel != KERNEL_FILL], shape);
}

// One period of rows comes from the host, and the device doubles it until the plane is full.
static void load_plane(const workload *w, int plane) {
  storage *store = w->storage;
  subdomain period = store->subdomain;
  period.rows = least_int(period.rows, PERIOD_Y);
  for (block at = {0}; next_block(&period, STAGE_BYTES, sizeof(double), &at);) {
    double *next = w->rows;
    for (int j = at.j; j < at.j + at.height; j++)
      for (int n = 0; n < at.width; n++, next++)
        *next = plane >= kernels[w->kernel].inputs ? (double)NAN
                : n < PERIOD_X                     ? input_value(plane, at.i + n, j)
                                                   : next[-PERIOD_X];
    store_doubles(store, plane, at, w->rows);
  }
  char *first = store->planes.field[plane];
  for (int done = period.rows; done < store->subdomain.rows; done *= 2)
    store->backend->runtime->copy_rows(&store->device, first + (size_t)done * period.pitch,
                                       period.pitch, first, period.pitch,
                                       (size_t)period.grid.nx * store->backend->value_size,
                                       (size_t)least_int(done, store->subdomain.rows - done));
}

static bool check_output(const workload *w, int output, report *r) {
  storage *store = w->storage;
  const int plane =
      output + (w->kernel == KERNEL_STEP ? STATE_SIZE
                                         : w->kernel == KERNEL_COPY || w->kernel == KERNEL_FILTER);

  const double tolerance =
      (store->backend->value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON) *
      w->reference.roundings;
  for (block at = {0}; next_block(&store->subdomain, STAGE_BYTES, sizeof(double), &at);) {
    fetch_doubles(store, plane, at, w->rows);
    int64_t wrong = INT64_MAX;
#pragma omp parallel for reduction(min : wrong) if (cells_in(at) > 100000)
    for (int j = at.j; j < at.j + at.height; j++) {
      const double *row = w->rows + (size_t)(j - at.j) * (size_t)at.width;
      const int i = first_wrong(&w->reference, output, at.i, j, row, at.width, tolerance);
      wrong = i >= 0 && wrong == INT64_MAX ? (int64_t)j << 32 | i : wrong;
    }
    if (!finish_device(store, r))
      return false;
    if (wrong < INT64_MAX)
      return fail(r, "%s gives a wrong value in cell (%d, %d) of plane %d", kernels[w->kernel].name,
                  (int)(wrong & INT_MAX), (int)(wrong >> 32), plane);
  }
  return true;
}

bool verify_workload(const workload *w, tile *shape, bool plain, report *r) {
  if (w->flow)
    return verify_flow(w->flow, &kernels[w->kernel], shape, r);
  for (int plane = 0; plane < kernels[w->kernel].planes; plane++)
    load_plane(w, plane);
  *shape = run_workload(w, *shape, plain);
  for (int output = 0; output < w->reference.outputs; output++)
    if (!check_output(w, output, r)) {
      elaborate(r, " (%s variant, %dx%d tile)", plain ? "plain" : "tuned", shape->width,
                shape->height);
      return false;
    }
  return true;
}
