// The start and the end of a steady run.
#include "steady_run.h"

static bool is_sound(const settling *own) {
  return own->first_step >= 0 && own->first_span > 0 && own->spans >= 0 &&
         own->spans <= MOST_SPANS && own->grid_count >= 0 && own->grid_count <= MOST_COARSER_GRIDS;
}

// What a snapshot or an earlier call found holds only for the same flow.
bool prepare_steady(simulation *sim) {
  scene *s = &sim->scene;
  settling *own = &s->found.settling;
  s->snapshots.settling = own;
  if (!sim->config.problem.solver.is_steady)
    return true;
  const bool is_stored =
      is_restart(sim) && sim->state.revision == sim->restart.revision &&
      sim->restart.has_same_physics &&
      load_numbers(sim->restart.path, SETTLING_KEY, (double *)own, SETTLING_VALUES, &sim->report) &&
      is_sound(own);
  if (is_stored) {
    judge_again(own, &sim->config.problem);
  } else {
    *own = (settling){0};
    begin_settling(own, &sim->state, false);
  }
  const double start = seconds_now();
  if (!all_agree(&sim->ranks, &sim->report) || !solve_coarser_grids(sim))
    return false;
  s->found.coarser_seconds = seconds_now() - start;
  if (own->verdict == SETTLING && (!is_stored || sim->state.step == 0))
    begin_settling(own, &sim->state, sim->coarser != NULL);
  return true;
}

static const double SLIGHT_RESIDUAL = 0.05;

void fail_unless_settled(simulation *sim) {
  const settling *own = &sim->scene.found.settling;
  if (own->verdict == SETTLED && !own->is_tested)
    add_warning(&sim->scene, "no test has shown that the flow would stay steady, once disturbed; "
                             "check that with solver.end_time");
  if (sim->config.problem.solver.is_steady && own->verdict == SETTLING)
    add_warning(&sim->scene, "the run ended before it converged; go on with --restart latest");
  if (own->verdict == UNSTABLE)
    fail(&sim->report,
         "the flow would not stay steady: once disturbed, it oscillates in real time");
  else if (own->verdict > SETTLED)
    fail(&sim->report,
         "the flow does not settle, but %s: after %lld steps its residual is still %.2g, for a "
         "solver.tolerance of %g",
         own->verdict == OSCILLATING ? "oscillates" : "drifts", (long long)sim->state.step,
         latest_residual(own), sim->config.problem.solver.tolerance);
  else
    return;
  if (own->verdict == OSCILLATING && latest_residual(own) < SLIGHT_RESIDUAL)
    elaborate(
        &sim->report,
        "\nso slight a tremble may be the limiter's, at a shock; go on with --restart latest, and "
        "a greater solver.tolerance or solver.limiter = minmod");
  elaborate(&sim->report, "\nto follow it in time, give solver.end_time in place of solver.steady");
  if (sim->scene.snapshots.index.count > 0)
    elaborate(&sim->report, "; its last state is in %s", sim->scene.snapshots.last_path);
}
