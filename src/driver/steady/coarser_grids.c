// A steady run starts from the same flow on grids that are 2, 4, 8 and so on times as coarse. They
// cost little, save most of the steps, go on as its multigrid, and show how far the forces can be
// trusted. One of them also takes the test of stability. Every rank solves them whole, so that any
// count gives the same bits.
#include <math.h>

#include "grid/grid.h"
#include "steady_run.h"

// The least cells along the smallest body, and across the domain: of a grid for multigrid; of one
// that is solved; and of one that takes the test of stability. With 12, even a cylinder's wake at
// Re 500 may stay steady.
enum { CELLS_TO_CORRECT = 4, CELLS_TO_START = 12, CELLS_TO_TEST = 32 };
enum { PATIENT_SPANS = 16 };
enum { SPANS_BEFORE_TEST = 12 }; // unless it has settled sooner; an unstable flow never may
// In the tolerance. Only the next coarser grid's forces are compared with the run's own.
static const double SLACK_OF_FAR_COARSER = 10;

static int coarsest_factor(const flow_state *state, int least_cells) {
  const problem *p = state->problem;
  int cells = p->bodies.count > 0 ? cells_along_body(state, smallest_body(state))
                                  : greatest_int(p->mesh.nx, p->mesh.ny);
  for (int axis = 0; axis < 2; axis++)
    if (count_along(&p->mesh, axis) > 1)
      cells = least_int(cells, count_along(&p->mesh, axis));
  int factor = 1;
  while (2 * factor * least_cells <= cells)
    factor *= 2;
  return factor;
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
  discard_coarser(copy);
}

// A coarse grid that fails, or does not settle, still leaves a start for the next. So one that
// drops its multigrid is not worth the steps that it would then take.
static void settle(simulation *sim, simulation *coarse, int factor, grid_result *result) {
  const problem *p = &coarse->config.problem;
  settling *own = &coarse->scene.found.settling;
  flow_state *state = &coarse->state;
  report ignored = {0};
  gauges now;
  bool may_test =
      !sim->scene.found.settling.is_tested && factor <= coarsest_factor(&sim->state, CELLS_TO_TEST);
  begin_settling(own, state, coarse->coarser != NULL);
  coarse->config.problem.solver.tolerance *= factor > 2 ? SLACK_OF_FAR_COARSER : 1;
  while (own->verdict == SETTLING && own->first_step == 0 &&
         sim->scene.found.settling.verdict != UNSTABLE && is_clean(&sim->report) &&
         goes_on(&(coarse_work){sim, coarse, "settling on"})) {
    horizon ahead = {INFINITY, INFINITY, INT64_MAX};
    limit_to_reading(own, state, &ahead);
    if (!step_toward(ahead, (batch_hooks){0}, &coarse->stepper, state, p, &ignored))
      break;
    judge_settling(own, state, PATIENT_SPANS, &now, &ignored);
    if (may_test &&
        (own->verdict == SETTLED || own->spans >= SPANS_BEFORE_TEST || own->first_step > 0)) {
      may_test = false;
      test_on_copy(sim, coarse, factor);
      if (factor == 1) // the run itself goes on from here
        break;
    }
  }
  measure_grid(state, result, &(report){0});
  result->is_settled = own->verdict == SETTLED;
}

// Gas that is closed in would not keep its totals on the way from another grid.
static bool may_start_from_coarser(const simulation *sim) {
  return !sim->state.keeps_totals && sim->state.step == 0 && sim->state.origin == ORIGIN_CONFIG;
}

static void note_compilation(simulation *sim, const simulation *coarse) {
  sim->state.storage.device.compile_seconds += coarse->state.storage.device.compile_seconds;
  sim->state.storage.device.compiled_kernels += coarse->state.storage.device.compiled_kernels;
}

// The finest grid so far, which owns any that multigrid keeps.
typedef struct {
  simulation *finest;
  int factor;
  bool is_solved;
} grid_chain;

static void add_finer_grid(simulation *sim, grid_chain *chain, int factor, bool is_solved) {
  simulation *next = open_coarser(sim, factor);
  if (!next)
    return;
  if (chain->is_solved && is_solved && !sim->state.keeps_totals)
    take_coarser_flow(&next->state, &chain->finest->state, &next->report);
  attach_coarser(next, chain->finest, &sim->report);
  *chain = (grid_chain){next, factor, is_solved};
}

static grid_chain climb_grids(simulation *sim, bool is_first_time) {
  settling *own = &sim->scene.found.settling;
  const int first_solved =
      least_int(coarsest_factor(&sim->state, CELLS_TO_START), 1 << MOST_COARSER_GRIDS);
  grid_chain chain = {0};
  // A copy of the run's own grid comes last, if no coarser one has decided the test.
  for (int factor = coarsest_factor(&sim->state, CELLS_TO_CORRECT);
       factor >= 1 && own->verdict != UNSTABLE && is_clean(&sim->report); factor /= 2) {
    const bool is_listed = is_first_time && factor > 1,
               is_solved = factor <= first_solved && (!own->is_tested || is_listed);
    if (is_solved || (factor > 1 && takes_local_steps(&sim->state)))
      add_finer_grid(sim, &chain, factor, is_solved);
    if (chain.factor != factor)
      continue;
    grid_result result;
    if (is_solved)
      settle(sim, chain.finest, factor, &result);
    if (is_solved && is_listed)
      own->grids[(int)own->grid_count++] = result;
    note_compilation(sim, chain.finest);
    if (is_solved && !goes_on(&(coarse_work){sim, chain.finest, "leaving"}))
      break;
  }
  return chain;
}

bool solve_coarser_grids(simulation *sim) {
  settling *own = &sim->scene.found.settling;
  const bool is_first_time = own->grid_count == 0 && !own->is_tested;
  if (!has_steps_left(&sim->state, &sim->config.problem))
    return true;
  grid_chain chain = climb_grids(sim, is_first_time);
  share_from_first(&sim->ranks, own, sizeof *own);
  if (holds_on_any_rank(&sim->ranks, sim->scene.request == FLOWINIT_STOP))
    sim->scene.request = FLOWINIT_STOP;
  const bool is_ready = all_agree(&sim->ranks, &sim->report);
  if (is_ready && !holds_on_any_rank(&sim->ranks, !chain.is_solved) && is_first_time &&
      may_start_from_coarser(sim))
    take_coarser_flow(&sim->state, &chain.finest->state, &sim->report);
  if (chain.factor == 1) {
    simulation *copy = chain.finest;
    chain.finest = detach_coarser(copy);
    discard_coarser(copy);
  }
  if (is_clean(&sim->report) && !holds_on_any_rank(&sim->ranks, !chain.finest))
    attach_coarser(sim, chain.finest, &sim->report);
  else
    discard_coarser(chain.finest);
  return is_clean(&sim->report);
}
