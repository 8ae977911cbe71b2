#include "watch_progress.h"

#include <math.h>

#include "state/subdomain.h"

static double share_done(const flowinit_run *run) {
  const config *c = &run->config;
  const double steps = (double)run->stepper.steps;
  const double of_time = (run->state.time - run->start_time) /
                         (fmax(run->end_time, c->problem.solver.end_time) - run->start_time);
  if (c->problem.solver.max_steps == UNSET)
    return of_time;
  return fmax(of_time, steps / (steps + (double)(c->problem.solver.max_steps - run->state.step)));
}

static bool observe(flowinit_run *run, occasion now, report *r) {
  (void)r;
  flowinit_progress *shown = &run->progress.shown;
  shown->time = run->state.time;
  shown->step = run->state.step;
  if (now == AFTER_STEPS) {
    shown->cell_updates_per_second =
        cell_count(&run->config.problem.mesh) * (double)run->stepper.steps / run->stepper.seconds;
    run->request = show_progress(&run->progress, &run->ranks, "stepping", share_done(run));
  }
  return true;
}

const watcher progress_watcher = {.observe = observe};
