#include "flows.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/simulation.h"
#include "physics/grid.h"
#include "solver/step.h"

// It varies everywhere, as bench/waves.cfg does.
#define WAVES                                                                                      \
  "grid = { nx = %d; ny = %d; y = [0, 1]; };"                                                      \
  "constants = { a = \"2 * pi * (3 * x + y)\"; b = \"2 * pi * (x - 2 * y)\"; };"                   \
  "initial = { regions = { density = \"1 + 0.3 * sin(a)\"; pressure = \"1 + 0.2 * cos(b)\";"       \
  "  velocity_x = \"0.5 * sin(b)\"; velocity_y = \"0.4 * cos(a)\"; %s%s }; };"                     \
  "boundary = { left = \"periodic\"; right = \"periodic\"; bottom = \"periodic\"; top = "          \
  "\"periodic\"; };"                                                                               \
  "solver = { max_dt = 1; };"                                                                      \
  "compute = { backend = \"%s\"; precision = \"%s\"; device = %d; };"

static const tile SMALL_GRID = {333, 77}, OTHER_TILE = {50, 9};

storage *storage_of_flow(flowinit_run *run) { return &run->state.storage; }

bool open_flow(flowinit_run **opened, const kernel_facts *facts, tile size, const storage *like,
               report *r) {
  flowinit_run *run = *opened = allocate_or_fail(r, 1, sizeof *run);
  if (!run)
    return false;
  char text[1024];
  snprintf(text, sizeof text, WAVES, size.width, size.height, facts->carried ? facts->carried : "",
           facts->carried ? " = \"0.5 + 0.4 * sin(a + b)\";" : "", like->backend->runtime->name,
           like->backend->value_size == sizeof(float) ? "single" : "double", like->device.index);
  char threads[64] = ""; // those that the report names, however small the grid
  if (like->backend->runtime->is_host && like->device.workers > 0)
    snprintf(threads, sizeof threads, "compute = { threads = %d; };", like->device.workers);
  const flowinit_source sources[] = {
      {FLOWINIT_TEXT, text}, {FLOWINIT_TEXT, threads}, {FLOWINIT_TEXT, facts->flow}};
  if (create_simulation(run, sources, LENGTH_OF(sources)) && place_simulation(run) &&
      initialize_simulation(run)) {
    const step_clock clocks[2] = {{.speed = run->state.signal_speed}};
    copy_bytes(&run->state.storage, run->stepper.setup.clocks, clocks, sizeof clocks);
  } else {
    *r = run->report;
  }
  return is_clean(r);
}

void close_flow(flowinit_run *run) {
  if (run)
    destroy_simulation(run);
  free(run);
}

tile step_flow(flowinit_run *run, tile shape) {
  const batch_setup *setup = &run->stepper.setup;
  prepare_step(&run->state, &setup->scheme, &run->state.storage.planes, setup->clocks);
  return queue_step(&run->state, &setup->scheme, shape, &run->state.storage.planes, setup->clocks);
}

static bool keeps_mass(flowinit_run *run, tile *shape, report *r) {
  reduction before;
  if (!reduce_state(&run->state, &before, r))
    return false;
  *shape = step_flow(run, *shape);
  const reduction after = reduce_rejected_step(&run->state, r);
  const double rounding =
      run->state.storage.backend->value_size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
  return after.bad_j < 0 && fabs(after.total[DENSITY] / before.total[DENSITY] - 1) <= 8 * rounding;
}

static bool have_same_results(flowinit_run *a, flowinit_run *b) {
  const field_table *table = &a->state.table;
  const subdomain *sub = &a->state.storage.subdomain;
  bool same = true;
  for (int v = 0; v < table->independent; v++)
    for (int j = 0; j < sub->rows && same; j++) {
      const int written = table->fields[table->variables[CONSERVED_VARIABLES][v]].partner;
      const block row = {0, j, sub->grid.nx, 1};
      same = memcmp(fetch_block(&a->state.storage, written, row),
                    fetch_block(&b->state.storage, written, row),
                    cells_in(row) * a->state.storage.backend->value_size) == 0;
    }
  return same;
}

bool verify_flow(flowinit_run *run, const kernel_facts *facts, tile *shape, report *r) {
  if (!keeps_mass(run, shape, r))
    return fail(r, "%s does not keep the mass, or leaves a cell unphysical", facts->name);
  const storage *store = &run->state.storage;
  const storage host = {store->backend->value_size == sizeof(float) ? &cpu_backend_single
                                                                    : &cpu_backend_double};
  flowinit_run *small = NULL, *on_host = NULL;
  if (open_flow(&small, facts, SMALL_GRID, store, r) &&
      open_flow(&on_host, facts, SMALL_GRID, &host, r)) {
    step_flow(small, *shape);
    step_flow(on_host, OTHER_TILE);
    if (!have_same_results(small, on_host))
      fail(r, "%s does not give the CPU's bits on a %dx%d grid", facts->name, SMALL_GRID.width,
           SMALL_GRID.height);
    finish_device(&small->state.storage, r);
  }
  close_flow(small);
  close_flow(on_host);
  return is_clean(r);
}
