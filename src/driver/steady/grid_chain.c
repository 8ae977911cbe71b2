// A steady run's coarser grids, each a simulation that the next finer one owns.
#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "solver/steady/multigrid.h"
#include "steady_run.h"

static const double GREATEST_GROWTH = 1.25;

static void print_coarser_grid(const problem *p, int factor, FILE *out) {
  double growth = p->grid.growth;
  for (int n = factor; n > 1; n /= 2)
    growth = fmax(p->grid.growth, fmin(growth * growth, GREATEST_GROWTH));
  fputs("grid = {", out);
  for (int axis = 0; axis < 2; axis++)
    if (!p->grid.edges[axis])
      fprintf(out, "n%c = %d;", "xy"[axis], divide_up(count_along(&p->mesh, axis), factor));
  for (int n = 0; n < p->grid.fine.count; n++) {
    const fine_settings *f = &p->grid.fine.items[n];
    fprintf(out, "%s{ size = %.17e;", n > 0 ? ", " : "fine = (", factor * f->size);
    for (int axis = 0; axis < 2; axis++)
      if (!isnan(f->range[axis][0]))
        fprintf(out, "%c = [%.17e, %.17e];", "xy"[axis], f -> range[axis][0], f -> range[axis][1]);
    fputc('}', out);
  }
  if (p->grid.fine.count > 0)
    fprintf(out, "); growth = %.17e;", growth);
  fputs("};", out);
}

void discard_coarser(simulation *coarse) {
  if (!coarse)
    return;
  discard_coarser(detach_coarser(coarse));
  destroy_simulation(coarse);
  free(coarse);
}

simulation *detach_coarser(simulation *sim) {
  simulation *coarse = sim->coarser;
  close_level(sim->stepper.coarser, &sim->state);
  sim->stepper.coarser = NULL;
  sim->coarser = NULL;
  return coarse;
}

void attach_coarser(simulation *fine, simulation *coarse, report *r) {
  if (!coarse || !takes_local_steps(&fine->state)) {
    discard_coarser(coarse);
    return;
  }
  fine->coarser = coarse;
  fine->stepper.coarser =
      open_level(&fine->state, &coarse->state, &coarse->stepper.setup, coarse->stepper.coarser, r);
}

simulation *open_coarser(simulation *sim, int factor) {
  char *grid = NULL;
  size_t length;
  FILE *out = open_memstream(&grid, &length);
  if (out) {
    print_coarser_grid(&sim->config.problem, factor, out);
    fprintf(out, "compute = { backend = \"%s\"; device = %d; };", sim->state.storage.backend->name,
            sim->state.storage.device.index);
  }
  simulation *coarse = out && fclose(out) == 0 ? calloc(1, sizeof *coarse) : NULL;
  const flowinit_source sources[] = {{FLOWINIT_TEXT, sim->scene.context.config_text},
                                     {FLOWINIT_TEXT, grid}};
  if (!coarse) {
    fail(&sim->report, "there is no memory for a coarser grid");
  } else {
    coarse->ranks = (ranks){.count = 1, .node_count = 1, .cores = sim->ranks.cores};
    const bool is_created = create_on_ranks(coarse, sources, LENGTH_OF(sources));
    coarse->config.compute.seat = sim->config.compute.seat;
    if (!is_created || !place_simulation(coarse) || !initialize_simulation(coarse) ||
        !filter_simulation(coarse)) {
      if (coarse->report.status == FLOWINIT_FAILED)
        fail(&sim->report, "on a coarser grid, %s", coarse->report.message);
      discard_coarser(coarse);
      coarse = NULL;
    }
  }
  free(grid);
  return coarse;
}
