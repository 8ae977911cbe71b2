// Running one kernel, and checking every cell that it writes.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "flows.h"
#include "grid/grid.h"
#include "solver/filter.h"
#include "solver/step.h"
#include "state/context.h"

// One gas on cells of size 1, between outflow sides.
context bench_context(tile size, precision_choice precision) {
  const problem plain = {
      .gas = {.gamma = BENCH_GAMMA, .gas_constant = 1, .prandtl = 1},
      .solver = {.max_dt = NAN, .cfl = BENCH_DT_OVER_DX, .flux = FLUX_HLLC},
      .precision = precision,
      .mesh = {size.width, size.height, 0.5 * size.width, 0.5 * size.height, 1, 1},
      .mixture = {1, 0, {BENCH_GAMMA}, {1}}};
  return context_of(&plain, (span){0, size.height});
}

bool open_workload(workload *w, storage *store, int kernel, tile size, const options *o,
                   report *r) {
  *w = (workload){store,
                  kernel,
                  kernel == BENCH_FILTER ? o->passes : 1,
                  o->stencil,
                  kernel == STEP_OF_CONFIG ? o->config : NULL,
                  o->has_grid_of_config};
  if (kernels[kernel].flow) {
    if (open_flow(&w->flow, w, size, store, r))
      w->storage = storage_of_flow(w->flow);
    return is_clean(r);
  }
  const step_clock clocks[2] = {{.speed = 1}}; // every run takes the same step from the same state
  store->context = bench_context(size, o->precision);
  store->context.patch.clock = device_array(store, clocks, sizeof clocks);
  w->sum = device_array(store, NULL, sizeof *w->sum);
  w->rows = allocate_or_fail(r, STAGING_BYTES, 1);
  return allocate_planes(store, kernels[kernel].planes, r) &&
         make_reference(&w->reference, (bench_kind)kernel, size.width, size.height, &w->stencil,
                        w->passes, r);
}

void close_workload(workload *w) {
  if (kernels[w->kernel].flow) {
    close_flow(w->flow);
    return;
  }
  release_array(w->storage, w->storage->context.patch.clock);
  release_array(w->storage, w->sum);
  release_planes(w->storage);
  free(w->reference.answers);
  free(w->rows);
}

static int next_depth(const workload *w, int left, bool plain) {
  return plain || w->kernel != BENCH_FILTER
             ? 1
             : passes_in_sweep(w->storage, &w->stencil, left, w->storage->context.patch.rows);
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
    void *const *fields = store->context.patch.planes.field;
    const tile used = launch(
        store, &(job){filter_kernel,
                      &(filter_arguments){fields[from], fields[to], w->stencil, depth, plain},
                      all_cells(&store->context.patch), takes_shape ? shape : (tile){0}});
    first = from == 0 ? used : first;
    left -= depth;
  }
  return first;
}

tile run_workload(const workload *w, tile shape, bool plain) {
  storage *store = w->storage;
  const patch *local = &store->context.patch;
  if (w->flow)
    return step_flow(w->flow, shape);
  if (w->kernel == BENCH_FILTER)
    return run_filter(w, shape, plain);
  void *const *fields = local->planes.field;
  const block cells = all_cells(local);
  if (w->kernel == BENCH_INIT)
    return launch(store,
                  &(job){fill_shock_tube_kernel,
                         &(fill_shock_tube_arguments){bench_tube(cells.width, cells.height), plain},
                         cells, shape});
  if (w->kernel != BENCH_STEP)
    return launch(store, &(job){stream_kernel,
                                &(stream_arguments){(stream_kind)w->kernel, fields[0],
                                                    fields[w->kernel != BENCH_FILL],
                                                    w->kernel == BENCH_DOT ? w->sum : fields[2]},
                                cells, shape});
  context ctx = store->context;
  memcpy(ctx.patch.results.field, fields + STATE_SIZE, STATE_SIZE * sizeof *fields);
  fill_sides(store, &ctx);
  return launch_march(store, ctx, shape, 0, cells.height);
}

// One period of rows comes from the host, and the device doubles it until the plane is full.
static void load_plane(const workload *w, int plane) {
  storage *store = w->storage;
  const patch *local = &store->context.patch;
  const tile period = {local->grid.nx, least_int(local->rows, PERIOD_Y)};
  for (block at = {0}; next_block_within(period, STAGING_BYTES, sizeof(double), &at);) {
    double *next = w->rows;
    for (int j = at.j; j < at.j + at.height; j++)
      for (int n = 0; n < at.width; n++, next++)
        *next = plane >= kernels[w->kernel].inputs ? (double)NAN
                : n < PERIOD_X                     ? input_value(plane, at.i + n, j)
                                                   : next[-PERIOD_X];
    store_doubles(store, plane, at, w->rows);
  }
  char *first = store->context.patch.planes.field[plane];
  for (int done = period.height; done < store->context.patch.rows; done *= 2)
    store->backend->copy_rows(&store->device, first + (size_t)done * local->pitch, local->pitch,
                              first, local->pitch, (size_t)period.width * store->value_size,
                              (size_t)least_int(done, store->context.patch.rows - done));
}

static bool check_output(const workload *w, int output, report *r) {
  storage *store = w->storage;
  const int plane =
      output + (w->kernel == BENCH_STEP    ? STATE_SIZE
                : w->kernel == BENCH_TRIAD ? 2
                                           : w->kernel == BENCH_COPY || w->kernel == BENCH_FILTER);

  const double tolerance =
      (store->value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON) * w->reference.roundings;
  for (block at = {0}; next_block(&store->context.patch, STAGING_BYTES, sizeof(double), &at);) {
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

// The sum is in double precision whatever the values are, so that one lost cell shows.
static bool check_dot(const workload *w, report *r) {
  const double wanted = reference_dot(w->reference.nx, w->reference.ny);
  double sum = NAN;
  copy_bytes(w->storage, &sum, w->sum, sizeof sum);
  return fabs(sum - wanted) <= 1e-10 * fabs(wanted) ||
         fail(r, "dot gives %.15g in place of %.15g", sum, wanted);
}

bool verify_workload(const workload *w, tile *shape, bool plain, report *r) {
  if (w->flow)
    return verify_flow(w, shape, r);
  for (int plane = 0; plane < kernels[w->kernel].planes; plane++)
    load_plane(w, plane);
  copy_bytes(w->storage, w->sum, &(double){0}, sizeof *w->sum);
  *shape = run_workload(w, *shape, plain);
  if (w->kernel == BENCH_DOT)
    return check_dot(w, r);
  for (int output = 0; output < w->reference.outputs; output++)
    if (!check_output(w, output, r)) {
      elaborate(r, " (%s variant, %dx%d tile)", plain ? "plain" : "tuned", shape->width,
                shape->height);
      return false;
    }
  return true;
}
