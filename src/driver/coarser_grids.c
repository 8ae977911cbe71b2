// A steady run starts from the same flow on grids that are 2, 4, 8 and so on times as coarse. They
// cost little, save most of the steps, and show how far the forces can be trusted. One of them also
// takes the test of stability. Every rank solves them whole, so that any count gives the same bits.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"
#include "simulation.h"

// The least cells along the smallest body, and across the domain: of any grid; and of one that
// takes the test of stability. With 12, even a cylinder's wake at Re 500 may stay steady.
enum { CELLS_TO_START = 12, CELLS_TO_TEST = 32 };
enum { PATIENT_SPANS = 16 };
enum { SPANS_BEFORE_TEST = 12 }; // unless it has settled sooner; an unstable flow never may
static const double GREATEST_GROWTH = 1.25;

static int coarsest_factor(const flow_state *state, int least_cells) {
  const problem *p = state->problem;
  int cells = p->bodies.count > 0 ? cells_along_body(state, smallest_body(state))
                                  : greatest_int(p->mesh.nx, p->mesh.ny);
  for (int axis = 0; axis < 2; axis++)
    if (count_along(&p->mesh, axis) > 1)
      cells = least_int(cells, count_along(&p->mesh, axis));
  int factor = 1;
  while (2 * factor * least_cells <= cells && factor < 1 << MOST_COARSER_GRIDS)
    factor *= 2;
  return factor;
}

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

static void discard(simulation *coarse) {
  if (coarse)
    destroy_simulation(coarse);
  free(coarse);
}

// NULL where the flow cannot be had on that grid, as when a body is too small for it.
static simulation *open_coarser(simulation *sim, int factor) {
  char *grid = NULL;
  size_t length;
  FILE *out = open_memstream(&grid, &length);
  if (out)
    print_coarser_grid(&sim->config.problem, factor, out);
  simulation *coarse = out && fclose(out) == 0 ? calloc(1, sizeof *coarse) : NULL;
  const flowinit_source sources[] = {{FLOWINIT_TEXT, sim->scene.context.config_text},
                                     {FLOWINIT_TEXT, grid}};
  if (coarse) {
    coarse->ranks = (ranks){
        .count = 1, .node_rank = sim->ranks.node_rank, .node_count = 1, .cores = sim->ranks.cores};
    if (!create_on_ranks(coarse, sources, LENGTH_OF(sources)) || !place_simulation(coarse) ||
        !initialize_simulation(coarse) || !filter_simulation(coarse)) {
      discard(coarse);
      coarse = NULL;
    }
  }
  free(grid);
  return coarse;
}

typedef struct {
  simulation *sim, *coarse;
  const char *task;
} coarse_work;

// The ranks go their own ways here, and agree on a request afterward.
static bool goes_on(void *given) {
  const coarse_work *w = given;
  scene *s = &w->sim->scene;
  const mesh *m = &w->coarse->config.problem.mesh;
  char detail[160];
  snprintf(detail, sizeof detail, "%s %dx%d, step %lld", w->task, m->nx, m->ny,
           (long long)w->coarse->state.step);
  w->sim->progress.shown.detail = detail;
  if (show_progress(&w->sim->progress, &w->coarse->ranks, "init", 0) == FLOWINIT_STOP)
    s->request = FLOWINIT_STOP;
  w->sim->progress.shown.detail = NULL;
  return s->request != FLOWINIT_STOP &&
         !(seconds_now() - s->began >= w->sim->config.problem.solver.max_seconds);
}

static void test_on_copy(simulation *sim, simulation *settled, int factor) {
  settling *own = &sim->scene.found.settling;
  simulation *copy = open_coarser(sim, factor);
  stability found;
  if (copy && take_coarser_flow(&copy->state, &settled->state, &copy->report) &&
      test_stability(&copy->state, &copy->stepper,
                     (patience){goes_on, &(coarse_work){sim, copy, "disturbing"}}, &found,
                     &copy->report)) {
    own->is_tested = found != IN_DOUBT; // or else the next grid tries
    own->verdict = found == DEPARTS ? UNSTABLE : own->verdict;
  }
  discard(copy);
}

// A coarse grid that fails, or does not settle, still leaves a start for the next.
static void settle(simulation *sim, simulation *coarse, int factor, grid_result *result) {
  const problem *p = &coarse->config.problem;
  settling *own = &coarse->scene.found.settling;
  flow_state *state = &coarse->state;
  report ignored = {0};
  gauges now;
  bool may_test =
      !sim->scene.found.settling.is_tested && factor <= coarsest_factor(&sim->state, CELLS_TO_TEST);
  begin_settling(own, state);
  while (own->verdict == SETTLING && sim->scene.found.settling.verdict != UNSTABLE &&
         goes_on(&(coarse_work){sim, coarse, "settling on"}) &&
         step_toward((horizon){INFINITY, INFINITY, steps_to_reading(state)}, (batch_hooks){0},
                     &coarse->stepper, state, p, &ignored)) {
    judge_settling(own, state, PATIENT_SPANS, &now, &ignored);
    if (may_test && (own->verdict == SETTLED || own->spans >= SPANS_BEFORE_TEST)) {
      may_test = false;
      test_on_copy(sim, coarse, factor);
      if (factor == 1) // the run itself goes on from here
        break;
    }
  }
  measure_grid(state, result, &(report){0});
  result->is_settled = own->verdict == SETTLED;
}

// A closed domain would not keep its totals on the way from another grid.
static bool may_start_from_coarser(const simulation *sim) {
  return !is_closed(&sim->config.problem) && sim->state.step == 0 &&
         sim->state.origin == ORIGIN_CONFIG;
}

static void note_compilation(simulation *sim, const simulation *coarse) {
  sim->state.storage.device.compile_seconds += coarse->state.storage.device.compile_seconds;
  sim->state.storage.device.compiled_kernels += coarse->state.storage.device.compiled_kernels;
}

bool solve_coarser_grids(simulation *sim) {
  settling *own = &sim->scene.found.settling;
  const int coarsest = coarsest_factor(&sim->state, CELLS_TO_START);
  const bool is_first_time = own->grid_count == 0 && !own->is_tested;
  simulation *last = NULL;
  if (!has_steps_left(&sim->state, &sim->config.problem))
    return true;
  // A copy of the run's own grid comes last, if no coarser one has decided the test.
  for (int factor = coarsest; factor >= 1 && own->verdict != UNSTABLE; factor /= 2) {
    if (own->is_tested && (factor == 1 || !is_first_time))
      break;
    simulation *next = open_coarser(sim, factor);
    if (!next)
      continue;
    if (last && !is_closed(&sim->config.problem))
      take_coarser_flow(&next->state, &last->state, &next->report);
    discard(last);
    last = next;
    grid_result result;
    settle(sim, last, factor, &result);
    if (factor > 1 && is_first_time)
      own->grids[(int)own->grid_count++] = result;
    note_compilation(sim, last);
    if (!goes_on(&(coarse_work){sim, last, "leaving"}))
      break;
  }
  share_from_first(&sim->ranks, own, sizeof *own);
  if (holds_on_any_rank(&sim->ranks, sim->scene.request == FLOWINIT_STOP))
    sim->scene.request = FLOWINIT_STOP;
  if (is_first_time && may_start_from_coarser(sim) && !holds_on_any_rank(&sim->ranks, !last) &&
      last)
    take_coarser_flow(&sim->state, &last->state, &sim->report);
  discard(last);
  return is_clean(&sim->report);
}
