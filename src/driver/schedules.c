#include "schedules.h"

#include <stdlib.h>

bool begin_schedules(flowinit_run *run, report *r) {
  const config *c = &run->config;
  if (run->schedules || schedule_count(c) == 0)
    return true;
  run->schedules = allocate_or_fail(r, (size_t)schedule_count(c), sizeof *run->schedules);
  if (all_agree(&run->ranks, r)) {
    const double end = c->problem.solver.end_time, now = run->state.time;
    for (int n = 0; n < c->output.movies.count; n++)
      *movie_schedule(run, n) =
          new_schedule(c->output.movies.items[n].key, c->output.movies.items[n].frames, end, now);
    for (int n = 0; n < c->output.lines.count; n++)
      *line_schedule(run, n) =
          new_schedule(c->output.lines.items[n].key, c->output.lines.items[n].frames, end, now);
    for (int n = 0; n < schedule_count(c) && is_restart(run); n++)
      load_schedule(run->restart.path, &run->schedules[n], r);
  }
  if (!all_agree(&run->ranks, r))
    free_schedules(run);
  return is_clean(r);
}

void free_schedules(flowinit_run *run) {
  free(run->schedules);
  run->schedules = NULL;
}
