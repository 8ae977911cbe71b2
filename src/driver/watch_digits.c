#include "watch_digits.h"

#include <float.h>

// A look costs about a step, so they come at steps 1, 2, 4 and so on, and then at this spacing.
enum { LONGEST_SPACING = 1024 };

// Rounding errors add up over the steps, to about this many of the total energy's last place.
static const double ROUNDINGS = 6;

static bool is_due(const step_record *steps) {
  const int64_t first = steps->first_step, last = first + steps->count;
  return first < LONGEST_SPACING ? (first ^ last) > first
                                 : first / LONGEST_SPACING < last / LONGEST_SPACING;
}

static bool observe(flowinit_run *run, occasion now, report *r) {
  const bool is_single = run->config.compute.precision == PRECISION_SINGLE;
  if (*run->summary.warning || !(now == AT_START || now == AT_END ||
                                 (now == AFTER_STEPS && is_single && is_due(&run->stepper.latest))))
    return true;
  reduction found;
  if (!reduce_state(&run->state, &found, r))
    return false;
  if (ROUNDINGS * found.cancellation * (is_single ? (double)FLT_EPSILON : DBL_EPSILON) <= 0.01)
    return true;
  snprintf(run->summary.warning, sizeof run->summary.warning,
           "at time %.6g the pressure has fewer than two good digits, since a cell's kinetic "
           "energy is %.2g times its internal energy%s",
           run->state.time, found.cancellation,
           is_single ? "; use compute.precision = \"double\"" : "");
  tell(&run->progress, "warning: %s", run->summary.warning);
  return true;
}

const watcher digit_watcher = {.observe = observe};
