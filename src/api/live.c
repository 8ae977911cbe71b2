// The public functions that steer a run between its steps.
#include "driver/live/live.h"
#include "call.h"

flowinit_status flowinit_set_constants(flowinit_run *run, const char *const *names,
                                       const double *values, size_t count) {
  const call c = enter(run);
  if (is_initialized(run))
    set_constants(run, names, values, count);
  return leave_after_change(c);
}

flowinit_status flowinit_save(flowinit_run *run, int64_t *saved) {
  const call c = enter(run);
  if (!is_initialized(run))
    return leave(c);
  if (!saved)
    refuse(&run->report, "an argument is NULL");
  if (ranks_agree(run) && saved)
    save_flow(run, saved);
  return leave(c);
}

flowinit_status flowinit_restore(flowinit_run *run, int64_t saved) {
  const call c = enter(run);
  if (is_initialized(run))
    restore_flow(run, saved);
  return leave_after_change(c);
}

flowinit_status flowinit_forget(flowinit_run *run, int64_t saved) {
  const call c = enter(run);
  if (is_created(run))
    forget_flow(run, saved);
  return leave(c);
}
