#include "watch_wall_clock.h"

#include <math.h>

static bool observe(flowinit_run *run, occasion now, report *r) {
  (void)r;
  const double limit = run->config.problem.solver.max_seconds;
  if (now != AFTER_STEPS || isnan(limit) || run->request == FLOWINIT_STOP || is_over(run))
    return true;
  double seconds = seconds_now() - run->began;
  share_maximum(&run->ranks, &seconds, 1);
  if (seconds >= limit) {
    run->request = FLOWINIT_STOP;
    run->summary.ran_out_of_time = true;
  }
  return true;
}

const watcher wall_clock_watcher = {.observe = observe};
