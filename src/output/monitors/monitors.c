// The watchers that write no file.
#include <float.h>
#include <math.h>
#include <string.h>

#include "gas/transport.h"
#include "output/watcher.h"
#include "scheme/riemann_solver.h"
#include "state/context.h"

static double share_done(const scene *s) {
  const output_context *c = &s->context;
  const double steps = (double)s->stepper->steps;
  const double end = fmax(s->end.time, c->problem->solver.end_time),
               of_time = (s->state->time - s->start_time) / (end - s->start_time),
               of_call = (double)(s->state->step - s->loop_start.step) /
                         (double)(s->end.step - s->loop_start.step);
  if (c->problem->solver.max_steps == UNSET)
    return fmax(of_time, of_call);
  return fmax(fmax(of_time, of_call),
              steps / (steps + (double)(c->problem->solver.max_steps - s->state->step)));
}

// Shows the caller's observer how far the stepping is, and notes its request.
static bool show_stepping(scene *s, void *own, event now, report *r) {
  (void)own, (void)r;
  flowinit_progress *shown = &s->context.progress->shown;
  shown->time = s->state->time;
  shown->step = s->state->step;
  if (now == AFTER_STEPS) {
    shown->cell_updates_per_second =
        cell_count(&s->context.problem->mesh) * (double)s->stepper->steps / s->stepper->seconds;
    s->request = show_progress(s->context.progress, s->context.ranks, "stepping", share_done(s));
  }
  return true;
}

const watcher progress_watcher = {.observe = show_stepping};

// Stops the loop once it has taken `solver.max_seconds`.
static bool check_wall_clock(scene *s, void *own, event now, report *r) {
  (void)own, (void)r;
  const double limit = s->context.problem->solver.max_seconds;
  if (now != AFTER_STEPS || isnan(limit) || s->request == FLOWINIT_STOP || is_over(s))
    return true;
  double seconds = seconds_now() - s->began;
  share_maximum(s->context.ranks, &seconds, 1);
  if (seconds >= limit) {
    s->request = FLOWINIT_STOP;
    s->found.ran_out_of_time = true;
  }
  return true;
}

const watcher wall_clock_watcher = {.is_wanted = is_executing, .observe = check_wall_clock};

// For a look that costs about a step: they come at steps 1, 2, 4 and so on, and then at a fixed
// spacing.
static bool is_rare_look_due(const scene *s, int64_t first) {
  enum { LONGEST_SPACING = 1024 };
  const int64_t last = s->state->step;
  return first < LONGEST_SPACING ? (first ^ last) > first
                                 : first / LONGEST_SPACING < last / LONGEST_SPACING;
}

// Rounding errors add up over the steps, to about this many of the total energy's last place.
static const double ROUNDINGS = 6;

// Warns once if the pressure, as total less kinetic energy, has fewer than two good digits.
static bool check_digits(scene *s, void *own, event now, report *r) {
  (void)own;
  const bool is_single = s->context.problem->precision == PRECISION_SINGLE;
  const bool is_due = now == AT_START   ? s->stepper->steps == 0
                      : now == AT_PAUSE ? is_rare_look_due(s, s->loop_start.step)
                      : now == AFTER_STEPS
                          ? is_single && is_rare_look_due(s, s->stepper->latest.first_step)
                          : now == AT_END;
  if (!is_due || strstr(s->found.warning, "good digits"))
    return true;
  reduction found;
  if (!reduce_state(s->state, &found, r))
    return false;
  if (ROUNDINGS * found.cancellation * (is_single ? (double)FLT_EPSILON : DBL_EPSILON) <= 0.01)
    return true;
  char warning[256];
  snprintf(warning, sizeof warning,
           "at time %.6g the pressure has fewer than two good digits, since a cell's kinetic "
           "energy is %.2g times its internal energy%s",
           s->state->time, found.cancellation,
           is_single ? "; use compute.precision = \"double\"" : "");
  add_warning(s, warning);
  return true;
}

const watcher digit_watcher = {.observe = check_digits};

// Says once if diffusion, or a source, rather than sound sets the time step.
static bool explain_time_step(scene *s, void *own, event now, report *r) {
  bool *has_explained = own;
  if (now != AFTER_STEPS || *has_explained)
    return true;
  reduction found = {0};
  if (diffuses(&s->state->storage.context) && is_rare_look_due(s, s->stepper->latest.first_step) &&
      !reduce_state(s->state, &found, r))
    return false;
  if (s->stepper->sources_set_step)
    tell(s->context.progress, "the sources are stiff: they, not sound, set the time step");
  else if (2 * found.diffusive_speed > found.signal_speed)
    tell(s->context.progress,
         "viscosity, conduction or diffusion, not sound, sets the time step, so "
         "halving the cells quarters it");
  else
    return true;
  *has_explained = true;
  return true;
}

const watcher time_step_watcher = {sizeof(bool), .observe = explain_time_step};
