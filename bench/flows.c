#include "flows.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/simulation.h"
#include "grid/grid.h"
#include "solver/step.h"

// It varies everywhere, as bench/waves.cfg does.
#define WAVES                                                                                      \
  "grid = { y = [0, 1]; };"                                                                        \
  "constants = { a = \"2 * pi * (3 * x + y)\"; b = \"2 * pi * (x - 2 * y)\"; };"                   \
  "initial = { regions = { density = \"1 + 0.3 * sin(a)\"; pressure = \"1 + 0.2 * cos(b)\";"       \
  "  velocity_x = \"0.5 * sin(b)\"; velocity_y = \"0.4 * cos(a)\"; %s%s }; };"                     \
  "boundary = { left = \"periodic\"; right = \"periodic\"; bottom = \"periodic\"; top = "          \
  "\"periodic\"; };"                                                                               \
  "solver = { max_dt = 1; };"

static const tile SMALL_GRID = {333, 77}, OTHER_TILE = {50, 9};

storage *storage_of_flow(flowinit_run *run) { return &run->state.storage; }

bool follow_config(options *o, report *r) {
  flowinit_run *run = allocate_or_fail(r, 1, sizeof *run);
  if (run && create_simulation(run, &(flowinit_source){FLOWINIT_FILE, o->config}, 1)) {
    const problem *p = &run->config.problem;
    o->precision = o->precisions ? o->precision : (precision_choice)p->precision;
    o->has_grid_of_config = o->size_count == 0;
    if (o->has_grid_of_config)
      o->sizes[o->size_count++] = (tile){p->mesh.nx, p->mesh.ny};
  } else if (run) {
    *r = run->report;
  }
  close_flow(run);
  return is_clean(r);
}

static bool open_on(flowinit_run **opened, const workload *w, tile size, const backend *b,
                    const storage *like, report *r) {
  flowinit_run *run = *opened = allocate_or_fail(r, 1, sizeof *run);
  if (!run)
    return false;
  const kernel_facts *facts = &kernels[w->kernel];
  char waves[1024], where[256],
      threads[64] = ""; // those that the report names, however small the grid
  snprintf(waves, sizeof waves, WAVES, facts->scalars ? facts->scalars : "",
           facts->scalars ? " = \"0.5 + 0.4 * sin(a + b)\";" : "");
  char grid[64] = "";
  if (!w->has_grid_of_config) // which may be stretched
    snprintf(grid, sizeof grid, "grid = { nx = %d; ny = %d; };", size.width, size.height);
  snprintf(where, sizeof where,
           "%s compute = { backend = \"%s\"; precision = \"%s\"; device = %d; };", grid, b->name,
           like->value_size == sizeof(float) ? "single" : "double", like->device.index);
  if (like->backend->is_host)
    snprintf(threads, sizeof threads, "compute = { threads = %d; };", like->device.workers);
  const flowinit_source sources[] = {
      {w->config ? FLOWINIT_FILE : FLOWINIT_TEXT, w->config ? w->config : waves},
      {FLOWINIT_TEXT, where},
      {FLOWINIT_TEXT, threads},
      {FLOWINIT_TEXT, facts->flow}};
  if (create_simulation(run, sources, LENGTH_OF(sources)) && place_simulation(run) &&
      initialize_simulation(run) && judge_pace(&run->state, &run->report)) {
    run->stepper.setup.cfl_share = 0.5; // as in any first step
    const step_clock clocks[2] = {{.speed = run->state.signal_speed}};
    copy_bytes(&run->state.storage, run->stepper.setup.clocks, clocks, sizeof clocks);
  } else {
    *r = run->report;
  }
  return is_clean(r);
}

bool open_flow(flowinit_run **opened, const workload *w, tile size, const storage *like,
               report *r) {
  return open_on(opened, w, size, like->backend, like, r);
}

void close_flow(flowinit_run *run) {
  if (run)
    destroy_simulation(run);
  free(run);
}

tile step_flow(flowinit_run *run, tile shape) {
  const context ctx = context_of_batch(&run->state, &run->stepper.setup);
  prepare_step(&run->state, &ctx);
  return queue_step(&run->state, &ctx, shape);
}

static bool is_sound(flowinit_run *run, bool is_closed, tile *shape, report *r) {
  reduction before;
  if (!reduce_state(&run->state, &before, r))
    return false;
  *shape = step_flow(run, *shape);
  const reduction after = reduce_rejected_step(&run->state, r);
  const double rounding =
      run->state.storage.value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
  return after.bad_j < 0 &&
         (!is_closed || fabs(after.total[DENSITY] / before.total[DENSITY] - 1) <= 8 * rounding);
}

static bool have_same_results(flowinit_run *a, flowinit_run *b) {
  const field_table *table = &a->state.table;
  const patch *local = &a->state.storage.context.patch;
  bool same = true;
  for (int v = 0; v < table->independent; v++)
    for (int j = 0; j < local->rows && same; j++) {
      const int written = table->fields[table->variables[CONSERVED_VARIABLES][v]].partner;
      const block row = {0, j, local->grid.nx, 1};
      same = memcmp(fetch_block(&a->state.storage, written, row),
                    fetch_block(&b->state.storage, written, row),
                    cells_in(row) * a->state.storage.value_size) == 0;
    }
  return same;
}

bool verify_flow(const workload *w, tile *shape, report *r) {
  const char *name = kernels[w->kernel].name;
  if (!is_sound(w->flow, !w->config, shape, r))
    return fail(r, "%s does not keep the mass, or leaves a cell unphysical", name);
  const storage *store = storage_of_flow(w->flow);
  const tile size =
      w->config ? (tile){store->context.patch.grid.nx, store->context.patch.rows} : SMALL_GRID;
  flowinit_run *small = NULL, *on_host = NULL;
  if ((w->config || open_flow(&small, w, size, store, r)) &&
      open_on(&on_host, w, size, &cpu_backend, store, r)) {
    flowinit_run *own = w->config ? w->flow : small;
    step_flow(own, *shape);
    step_flow(on_host, OTHER_TILE);
    if (!have_same_results(own, on_host))
      fail(r, "%s does not give the CPU's bits on a %dx%d grid", name, size.width, size.height);
    finish_device(storage_of_flow(own), r);
  }
  close_flow(small);
  close_flow(on_host);
  return is_clean(r);
}
