#include "watch_digits.h"

#include "summarize.h"

#include <float.h>
#include <string.h>

// Rounding errors add up over the steps, to about this many of the total energy's last place.
static const double ROUNDINGS = 6;

static bool observe(flowinit_run *run, occasion now, report *r) {
  const bool is_single = run->config.problem.precision == PRECISION_SINGLE;
  if (strstr(run->summary.warning, "good digits") ||
      !(now == AT_START || now == AT_PAUSE || now == AT_END ||
        (now == AFTER_STEPS && is_single && is_rare_look_due(&run->stepper.latest))))
    return true;
  reduction found;
  if (!reduce_state(&run->state, &found, r))
    return false;
  if (ROUNDINGS * found.cancellation * (is_single ? (double)FLT_EPSILON : DBL_EPSILON) <= 0.01)
    return true;
  char warning[256];
  snprintf(warning, sizeof warning,
           "at time %.6g the pressure has fewer than two good digits, since a cell's kinetic "
           "energy is %.2g times its internal energy%s",
           run->state.time, found.cancellation,
           is_single ? "; use compute.precision = \"double\"" : "");
  add_warning(run, warning);
  return true;
}

const watcher digit_watcher = {.observe = observe};
