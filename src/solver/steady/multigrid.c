#include "multigrid.h"

#include <math.h>
#include <stdlib.h>

#include "multigrid/cycle.h"
#include "multigrid/start.h"
#include "state/margins/margins.h"
#include "transfers.h"

// Of each grid, in a V-cycle. The coarsest is cheap, and carries the slowest waves to the far
// field.
enum { STEPS_IN_CYCLE = 16, STEPS_OF_COARSEST = 64 };

// A coarse grid's step keeps its length through a cycle, while the gas may speed up.
static const double SHARE_OF_CFL = 0.9;

// The arrays are on the device.
struct coarser_level {
  flow_state *state;
  batch_setup setup;
  coarser_level *next;
  transfer prolongation, restriction;
  double *fine_rates, *starts, *forcing, *fastest;
  double *shared; // on the host: the fine rates of all ranks, if there are several
};

static double *per_volume(storage *store, const flow_state *state, size_t values) {
  return device_array(store, NULL, count_volumes(state) * values * sizeof(double));
}

coarser_level *open_level(flow_state *fine, flow_state *coarse, const batch_setup *of_coarse,
                          coarser_level *next, report *r) {
  storage *store = &fine->storage;
  coarser_level *level = allocate_or_fail(r, 1, sizeof *level);
  if (level) {
    *level = (coarser_level){coarse,
                             *of_coarse,
                             next,
                             .fine_rates = per_volume(store, fine, STATE_AND_RATE),
                             .starts = per_volume(store, coarse, STATE_SIZE),
                             .forcing = per_volume(store, coarse, STATE_SIZE),
                             .fastest = device_array(store, NULL, sizeof(double))};
    if (fine->ranks->count > 1)
      level->shared = allocate_or_fail(r, count_volumes(fine) * STATE_AND_RATE, sizeof(double));
    build_transfers(fine, coarse, &level->prolongation, &level->restriction, r);
  }
  finish_and_agree(fine, r);
  return level;
}

void close_level(coarser_level *level, flow_state *fine) {
  storage *store = &fine->storage;
  if (!level)
    return;
  release_transfer(store, level->prolongation);
  release_transfer(store, level->restriction);
  release_array(store, level->fine_rates);
  release_array(store, level->starts);
  release_array(store, level->forcing);
  release_array(store, level->fastest);
  free(level->shared);
  free(level);
}

// Steps with no watcher, and no second try.
static batch_setup bare_steps(batch_setup setup) {
  setup.target = setup.pause = INFINITY;
  setup.hooks = (batch_hooks){0};
  setup.corrections = NULL;
  return setup;
}

static void launch_on_volumes(flow_state *state, const context *ctx, job *j) {
  j->cells = all_cells(&ctx->patch);
  launch_with(&state->storage, ctx, j);
}

// With a kernel that sets the state, and raises `fastest` to its signal speed.
static void set_flow(flow_state *state, double *fastest, job *j) {
  const context ctx = context_of_step(state);
  double speed = 0;
  copy_bytes(&state->storage, fastest, &speed, sizeof speed);
  launch_on_volumes(state, &ctx, j);
  copy_bytes(&state->storage, &speed, fastest, sizeof speed);
  share_maximum(state->ranks, &speed, 1);
  note_corrected(state, speed);
}

// Every rank gets those of the whole grid.
static bool find_fine_rates(const coarser_level *level, flow_state *fine, const batch_setup *setup,
                            double dt, report *r) {
  const context ctx = context_of_batch(fine, setup);
  const size_t count = level->shared ? count_volumes(fine) * STATE_AND_RATE : 0;
  for (size_t n = 0; n < count; n++)
    level->shared[n] = -0.0; // which changes no bit of a sum
  if (level->shared)
    copy_bytes(&fine->storage, level->fine_rates, level->shared, count * sizeof(double));
  launch_on_volumes(fine, &ctx, JOB(pack_rates, {0}, level->fine_rates, dt));
  if (level->shared) {
    copy_bytes(&fine->storage, level->shared, level->fine_rates, count * sizeof(double));
    share_sum(fine->ranks, level->shared, count);
    copy_bytes(&fine->storage, level->fine_rates, level->shared, count * sizeof(double));
  }
  return finish_and_agree(fine, r);
}

static bool correct(const coarser_level *, flow_state *fine, const batch_setup *, double dt,
                    report *);

// Leaves U - U_0 in place of the starts. Returns false if a step fails, as one may at a strong
// shock; the finer grid then does without. The steps are of first order, since at second a coarse
// grid may have eddies or swaying shocks of its own.
static bool find_correction(const coarser_level *level, report *r) {
  flow_state *state = level->state;
  set_flow(state, level->fastest,
           JOB(restrict_rates, {0}, level->restriction, level->fine_rates, level->starts,
               level->forcing, level->fastest));
  reset_clock(state);
  const context before = context_of_step(state);
  batch_setup setup = bare_steps(level->setup);
  setup.cfl_share = SHARE_OF_CFL;
  setup.method = FIRST_ORDER;
  setup.after_each = JOB(add_forcing, all_cells(&before.patch), level->forcing);
  double times[MAX_BATCH];
  if (!(state->signal_speed < INFINITY) ||
      take_batch(state, &setup, level->next ? STEPS_IN_CYCLE : STEPS_OF_COARSEST, times) !=
          BATCH_DONE ||
      (level->next && !correct(level->next, state, &setup, -times[0], r)))
    return false;
  const context after = context_of_step(state);
  launch_on_volumes(state, &after, JOB(pack_flow, {0}, level->starts, level->starts));
  return true;
}

// The fine grid's partner planes lie `dt` ahead of it.
static bool correct(const coarser_level *level, flow_state *fine, const batch_setup *setup,
                    double dt, report *r) {
  if (!find_fine_rates(level, fine, setup, dt, r))
    return false;
  const bool is_found = find_correction(level, r);
  finish_device(&level->state->storage, r);
  if (all_agree(fine->ranks, r) && is_found)
    set_flow(fine, level->fastest,
             JOB(prolong_correction, {0}, level->prolongation, level->starts, level->fastest));
  return finish_and_agree(fine, r);
}

int64_t steps_to_correction(const flow_state *state) {
  return STEPS_IN_CYCLE - state->step % STEPS_IN_CYCLE;
}

bool correct_if_due(coarser_level *level, const batch_setup *own, flow_state *state, report *r) {
  if (state->step == 0 || state->step % STEPS_IN_CYCLE != 0)
    return true;
  batch_setup trial = bare_steps(*own);
  trial.is_trial = true;
  double time;
  return take_batch(state, &trial, 1, &time) != BATCH_DONE ||
         correct(level, state, &trial, time - state->time, r);
}
