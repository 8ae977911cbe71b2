// Keeping the observer informed.
#include <stdarg.h>
#include <time.h>

#include "run.h"

double seconds_now(void) {
  struct timespec now;
  return clock_gettime(CLOCK_MONOTONIC, &now) == 0 ? (double)now.tv_sec + 1e-9 * (double)now.tv_nsec
                                                   : 0;
}

void tell(flowinit_run *run, const char *format, ...) {
  char note[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note, sizeof note, format, arguments);
  va_end(arguments);
  if (run->observer)
    run->observer(&(flowinit_progress){.note = note}, run->observer_context);
}

double cell_update_rate(const flowinit_run *run) {
  const double updates = cell_count(&run->config) * (double)(run->step - run->first_step);
  return updates > 0 ? updates / run->stepping.seconds : 0;
}

flowinit_request show_progress(flowinit_run *run, const char *stage, double done) {
  const flowinit_progress progress = {NULL,      stage,     done,
                                      run->time, run->step, cell_update_rate(run)};
  double request = run->observer ? run->observer(&progress, run->observer_context) : FLOWINIT_GO_ON;
  share_maximum(&run->ranks, &request, 1);
  return (flowinit_request)request;
}

bool stop_run(flowinit_run *run) {
  fail(&run->report, "stopped at step %lld, time %.9g", (long long)run->step, run->time);
  run->report.status = FLOWINIT_STOPPED;
  return false;
}
