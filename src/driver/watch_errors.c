#include "watch_errors.h"

#include "output/profile.h"

static bool observe(flowinit_run *run, occasion now, report *r) {
  if (now != AT_END || !is_clean(r))
    return true;
  if (!measure_errors(&run->state, &run->config.problem, &run->errors, r))
    return false;
  if (run->errors.tube.cells && run->ranks.rank == 0 &&
      write_profile(&run->config, &run->errors, r))
    run->profile_revision = run->state.revision;
  return all_agree(&run->ranks, r);
}

const watcher error_watcher = {.observe = observe};
