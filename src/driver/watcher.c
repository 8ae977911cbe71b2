#include "watcher.h"

#include <math.h>

#define EACH_WATCHER(w) for (const watcher *const *(w) = run->watchers; *(w); (w)++)

horizon watchers_horizon(const flowinit_run *run) {
  horizon ahead = {run->end_time, INFINITY, MAX_BATCH};
  EACH_WATCHER(w) {
    if ((*w)->limit_horizon)
      (*w)->limit_horizon(run, &ahead);
  }
  return ahead;
}

static void after_step(void *context, const planes *p, const step_clock *clock, int64_t step) {
  flowinit_run *run = context;
  EACH_WATCHER(w) {
    if ((*w)->after_step)
      (*w)->after_step(run, p, clock, step);
  }
}

static void meanwhile(void *context) {
  flowinit_run *run = context;
  show_watchers(run, WHILE_STEPPING, &run->report);
}

batch_hooks watchers_hooks(flowinit_run *run) { return (batch_hooks){after_step, meanwhile, run}; }

bool show_watchers(flowinit_run *run, occasion now, report *r) {
  EACH_WATCHER(w) {
    report aside = {0}; // after a failure each watcher still saves what it can
    if (!(*w)->observe(run, now, now == AT_FAILURE ? &aside : r) && now < AT_END)
      return false;
  }
  return is_clean(r);
}

bool finish_watchers(flowinit_run *run) {
  EACH_WATCHER(w) {
    if ((*w)->finish)
      (*w)->finish(run, &run->report);
  }
  run->watchers = NULL;
  return all_agree(&run->ranks, &run->report);
}
