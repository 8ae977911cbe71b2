#include "watch_errors.h"

#include "io/profile.h"

static bool observe(flowinit_run *run, occasion now) {
  if (now != AT_END)
    return true;
  if (!measure_errors(&run->state, &run->config, &run->errors, &run->report))
    return false;
  if (run->errors.tube.cells && run->ranks.rank == 0 &&
      write_profile(&run->config, &run->errors, &run->report))
    run->profile_revision = run->state.revision;
  return all_agree(&run->ranks, &run->report);
}

const watcher error_watcher = {.observe = observe};
