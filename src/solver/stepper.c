#include "stepper.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "diagnose.h"
#include "grid/grid.h"
#include "scheme/low_mach.h"
#include "state/context.h"
#include "steady/multigrid.h"
#include "terms.h"

// For one step, in a row.
enum { MOST_SHORTENINGS = 40 };

// A run has stalled if, for so many steps, the sources have left it that many more to take.
enum { PATIENT_STEPS = 10000 };
static const double HOPELESS_STEPS = 1e10;

void open_stepper(stepper *s, flow_state *state) {
  *s = (stepper){.setup = {.target = INFINITY,
                           .pause = INFINITY,
                           .cfl_share = 1,
                           .max_dt_share = 1,
                           .corrections = &s->corrections,
                           .sources_set_step = &s->sources_set_step,
                           .tile = state->compute.step_tile,
                           .clocks = device_array(&state->storage, NULL,
                                                  (MAX_BATCH + 1) * sizeof(step_clock))},
                 .batch_limit = 1};
}

void close_stepper(stepper *s, flow_state *state) {
  close_level(s->coarser, state);
  if (s->setup.clocks) {
    release_array(&state->storage, s->setup.clocks);
    close_corrections(&s->corrections, &state->storage);
  }
  *s = (stepper){0};
}

bool check_boundaries(stepper *s, flow_state *state, const problem *p, report *r) {
  s->setup.target = s->setup.pause = INFINITY;
  const bool is_good = has_good_boundaries(state, &s->setup);
  if (finish_and_agree(state, r) && !is_good)
    explain_bad_boundary(p, state->time, r);
  return is_clean(r) && check_sources(state, p, r);
}

static bool explain_failed_step(flow_state *state, const problem *p, report *r) {
  const reduction found = reduce_rejected_step(state, r);
  const planes rejected = planes_after_steps(state, 1);
  if (is_clean(r) && !check_viscosity(state, p, &rejected, r)) {
    r->status = FLOWINIT_FAILED;
    return false;
  }
  return finish_and_agree(state, r) &&
         fail(r,
              "step %lld, from time %.9g, leaves cell (%d, %d) at (x, y) = (%.9g, %.9g) without a "
              "positive density and pressure, even at first order with a shorter step%s",
              (long long)state->step + 1, state->time, found.bad_i, found.bad_j,
              cell_x(&p->mesh, found.bad_i, 0), cell_y(&p->mesh, found.bad_j, 0),
              p->precision == PRECISION_SINGLE ? "; try double precision"
              : has_sources(p)                 ? "; the sources may be too stiff"
              : gravity_of(p)
                  ? "; with gravity, the scale height p / (density g) must span several cells"
                  : "");
}

static batch_status take_and_record(stepper *s, flow_state *state, const batch_setup *setup,
                                    int count) {
  step_record *record = &s->latest;
  batch_status status = BATCH_TOO_LONG;
  for (int n = 0; n < MOST_SHORTENINGS && status == BATCH_TOO_LONG; n++) {
    status = take_batch(state, setup, n == 0 ? count : 1, &record->times[record->count + 1]);
    record->count = (int)(state->step - record->first_step);
  }
  return status;
}

// Takes the whole step again, more cautiously each time. Every cell takes part, so it conserves,
// and nothing carries over to the next step, so a restart repeats it.
static bool retake_step(stepper *s, flow_state *state, const problem *p, report *r) {
  static const struct {
    double cfl_factor;
    step_method method;
  } attempts[] = {
      {0.5, OWN_METHOD}, {0.25, OWN_METHOD}, {0.5, FIRST_ORDER_HLL}, {1.0 / 16, FIRST_ORDER_HLL}};
  for (int n = 0; n < LENGTH_OF(attempts); n++) {
    batch_setup cautious = s->setup;
    cautious.cfl_share = cautious.max_dt_share = attempts[n].cfl_factor;
    cautious.method = attempts[n].method;
    cautious.corrections = NULL;
    if (take_and_record(s, state, &cautious, 1) == BATCH_DONE) {
      s->recoveries++;
      return finish_and_agree(state, r);
    }
  }
  return explain_failed_step(state, p, r);
}

// At the present pace.
static double steps_to(double time, const flow_state *state) {
  const context *ctx = &state->storage.context;
  return (time - state->time) / fmin(ctx->parameters.cfl * ctx->patch.spacing /
                                         fmax(state->signal_speed, state->source_speed),
                                     ctx->parameters.max_dt);
}

// No more steps than can still be taken.
static int batch_size(const stepper *s, int64_t most_steps, const flow_state *state,
                      const problem *p) {
  const double to_target = steps_to(fmin(s->setup.target, s->setup.pause), state);
  double size = fmin(fmin(s->batch_limit, (double)most_steps), to_target + 2);
  size = fmin(size, (double)(STEPS_BETWEEN_JUDGEMENTS - state->step % STEPS_BETWEEN_JUDGEMENTS));
  if (p->solver.max_steps != UNSET)
    size = fmin(size, (double)(p->solver.max_steps - state->step));
  return size < 1 ? 1 : (int)size;
}

static bool take_steps(stepper *s, horizon ahead, flow_state *state, const problem *p, report *r) {
  if (!judge_pace(state, r))
    return false;
  if (s->coarser && ahead.takes_multigrid) {
    if (!correct_if_due(s->coarser, &s->setup, state, r))
      return false;
    limit_steps(&ahead, steps_to_correction(state));
  }
  // The first step is half as long: an initial jump sets off waves faster than any cell's signal.
  batch_setup setup = s->setup;
  setup.cfl_share = state->step == 0 ? 0.5 : 1;
  const int count = state->step == 0 ? 1 : batch_size(s, ahead.most_steps, state, p);
  const double start = seconds_now();
  batch_status status = take_and_record(s, state, &setup, count);
  while (status == BATCH_NEEDS_CORRECTION && finish_and_agree(state, r))
    status = take_and_record(s, state, &setup, 1);
  double seconds = seconds_now() - start;
  share_maximum(state->ranks, &seconds, 1);
  // Steps queued behind a failed one are wasted, so start small again after one.
  s->batch_limit = status == BATCH_DONE
                       ? fmin(paced(s->batch_limit, seconds / count * s->batch_limit), MAX_BATCH)
                       : 1;
  if (s->latest.count < count && state->time < fmin(setup.target, setup.pause))
    s->batch_limit = fmin(s->batch_limit, s->latest.count + 1);
  if (!finish_and_agree(state, r))
    return false;
  if (status == BATCH_TOO_LONG)
    return blame_sources(state, p, r);
  if (status == BATCH_BAD_BOUNDARY) {
    explain_bad_boundary(p, state->time, r);
    r->status = FLOWINIT_FAILED;
    return false;
  }
  return status == BATCH_DONE || retake_step(s, state, p, r);
}

bool step_toward(horizon ahead, batch_hooks hooks, stepper *s, flow_state *state, const problem *p,
                 report *r) {
  const device *d = &state->storage.device;
  const double start = seconds_now() - d->compile_seconds, time_before = state->time;
  s->latest = (step_record){state->step, 0, {state->time}};
  s->setup.target = ahead.land_on;
  s->setup.pause = ahead.pause_at;
  s->setup.hooks = hooks;
  const bool stepped = take_steps(s, ahead, state, p, r);
  s->steps += s->latest.count;
  s->seconds += seconds_now() - d->compile_seconds - start;
  const bool is_held_back = state->source_speed > state->signal_speed,
             is_hopeless = is_held_back && isfinite(ahead.land_on) &&
                           steps_to(ahead.land_on, state) > HOPELESS_STEPS;
  s->hopeless_steps = is_hopeless ? s->hopeless_steps + s->latest.count : 0;
  if (stepped && is_held_back && (state->time == time_before || s->hopeless_steps > PATIENT_STEPS))
    return blame_sources(state, p, r);
  return stepped && (state->time > time_before ||
                     fail(r, "at step %lld the time step is too small to change the time, %.17g",
                          (long long)state->step, state->time));
}
