// Steps in batches. The device chooses each time step itself, and the host reads the clocks only
// when a batch has ended. A step that spoils a cell stops those after it, and leaves its own input.
#include <math.h>

#include "physics/grid.h"
#include "physics/time_step.h"
#include "run.h"

static scheme scheme_of(const flowinit_run *run, double target) {
  const config *c = &run->config;
  scheme s = {.flux = (flux_kind)c->solver.flux,
              .limiter = (limiter_kind)c->solver.limiter,
              .cfl = c->solver.cfl,
              .target = target,
              .formulas = run->formulas};
  for (int n = 0; n < SIDE_COUNT; n++)
    s.segments[n] = c->boundary[n].compiled;
  return s;
}

static planes with_halves_swapped(planes p) {
  planes swapped;
  for (int n = 0; n < FLOW_FIELDS; n++)
    swapped.field[n] = p.field[(n + STATE_SIZE) % FLOW_FIELDS];
  return swapped;
}

static void copy_clocks(fields *f, step_clock *to, const step_clock *from, int count) {
  f->backend->runtime->copy_rows(&f->device, to, 0, from, 0, (size_t)count * sizeof *to, 1);
}

// Brings clocks to the host, with the speeds of all ranks. A failed device stops them all.
static void gather_clocks(flowinit_run *run, step_clock *to, const step_clock *from, int count) {
  copy_clocks(&run->fields, to, from, count);
  for (int n = 0; n < count && *run->fields.device.failure; n++)
    to[n] = (step_clock){INFINITY, INFINITY, 0};
  share_maximum(&run->ranks, &to->time, (size_t)count * (sizeof *to / sizeof(double)));
}

// The rows that need no halo are stepped while it travels. Returns whether the clock runs.
static bool step_among_ranks(flowinit_run *run, const scheme *s, step_clock *clock) {
  fields *f = &run->fields;
  const tile shape = run->config.compute.step_tile;
  const int rows = f->subdomain.rows, inner = rows - 2 * MUSCL_GHOST_DEPTH;
  step_clock now;
  gather_clocks(run, &now, clock, 1);
  if (!is_running(now, s))
    return false;
  copy_clocks(f, clock, &now, 1);
  start_halo(&run->halo, f, &run->ranks, (span){0, STATE_SIZE}, MUSCL_GHOST_DEPTH);
  if (inner > 0)
    f->backend->step(&f->device, &f->subdomain, &f->planes, s, clock,
                     (span){MUSCL_GHOST_DEPTH, inner}, shape);
  finish_halo(&run->halo, f, &run->ranks);
  f->backend->step(&f->device, &f->subdomain, &f->planes, s, clock,
                   (span){0, inner > 0 ? MUSCL_GHOST_DEPTH : rows}, shape);
  if (inner > 0)
    f->backend->step(&f->device, &f->subdomain, &f->planes, s, clock,
                     (span){rows - MUSCL_GHOST_DEPTH, MUSCL_GHOST_DEPTH}, shape);
  return true;
}

typedef enum { BATCH_DONE, BATCH_UNPHYSICAL_CELL, BATCH_BAD_BOUNDARY } batch_end;

// Takes up to `count` steps, and leaves the run at the last good one.
static batch_end take_steps(flowinit_run *run, const scheme *s, int count) {
  fields *f = &run->fields;
  const planes before = f->planes;
  step_clock clocks[MAX_BATCH + 1] = {{run->time, run->speed, 0}};
  for (int n = 1; n <= count; n++)
    clocks[n].time = INFINITY;
  copy_clocks(f, run->clocks, clocks, count + 1);
  for (int n = 0; n < count; n++) {
    f->backend->fill_ghost_cells(&f->device, &f->subdomain, &f->planes, s, run->clocks + n);
    if (run->ranks.count == 1)
      f->backend->step(&f->device, &f->subdomain, &f->planes, s, run->clocks + n,
                       (span){0, f->subdomain.rows}, run->config.compute.step_tile);
    else if (!step_among_ranks(run, s, run->clocks + n))
      break;
    f->planes = with_halves_swapped(f->planes);
  }
  gather_clocks(run, clocks, run->clocks, count + 1);

  int good = 0;
  while (good < count && isfinite(clocks[good + 1].time) && isfinite(clocks[good + 1].speed))
    good++;
  f->planes = good % 2 ? with_halves_swapped(before) : before;
  run->currency = CONSERVED_CURRENT;
  run->step += good;
  run->time = good > 0 ? clocks[good].time : run->time;
  run->speed = good > 0 ? clocks[good].speed : run->speed;
  return isinf(clocks[good].inflow_speed)                  ? BATCH_BAD_BOUNDARY
         : good < count && isfinite(clocks[good + 1].time) ? BATCH_UNPHYSICAL_CELL
                                                           : BATCH_DONE;
}

// Takes the whole step again, more cautiously each time. Every cell takes part, so it conserves,
// and nothing carries over to the next step, so a restart repeats it.
static bool recover(flowinit_run *run, scheme s) {
  static const struct {
    double cfl_factor;
    bool first_order_hll;
  } attempts[] = {{0.5, false}, {0.25, false}, {0.5, true}, {1.0 / 16, true}};
  for (int n = 0; n < LENGTH_OF(attempts); n++) {
    s.cfl = run->config.solver.cfl * attempts[n].cfl_factor;
    s.flux = attempts[n].first_order_hll ? FLUX_HLL : s.flux;
    s.limiter = attempts[n].first_order_hll ? LIMITER_FIRST_ORDER : s.limiter;
    if (take_steps(run, &s, 1) == BATCH_DONE) {
      run->recoveries++;
      return finish_and_agree(run);
    }
  }
  const planes spoiled = with_halves_swapped(run->fields.planes);
  const mesh *m = &run->config.mesh;
  survey found;
  return survey_planes(run, &spoiled, &found) &&
         fail(&run->report,
              "step %lld, from time %.9g, leaves cell (%d, %d) at (x, y) = (%.9g, %.9g) without a "
              "positive density and pressure, even at first order with a shorter step%s",
              (long long)run->step + 1, run->time, found.bad_i, found.bad_j,
              cell_x(m, found.bad_i, 0), cell_y(m, found.bad_j, 0),
              run->config.compute.precision == PRECISION_SINGLE ? "; try double precision" : "");
}

// A fraction of a second's work, and no more steps than can still be taken.
static int batch_size(const flowinit_run *run, const scheme *s) {
  const config *c = &run->config;
  const double work = (run->fields.backend->runtime->is_host ? 1e7 : 4e9) * run->ranks.count;
  const double to_target =
      (s->target - run->time) * run->speed / (s->cfl * run->fields.subdomain.spacing);
  double size = fmin(run->batch_limit, fmin(work / cell_count(c), to_target + 2));
  if (c->solver.max_steps != UNSET)
    size = fmin(size, (double)(c->solver.max_steps - run->step));
  return size < 1 ? 1 : (int)size;
}

static bool take_batch(flowinit_run *run, const scheme *s) {
  const double from = run->time;
  // The first step is half as long: an initial jump sets off waves faster than any cell's signal.
  scheme first = *s;
  first.cfl /= 2;
  const batch_end end =
      run->step == 0 ? take_steps(run, &first, 1) : take_steps(run, s, batch_size(run, s));
  // Steps queued behind a failed one are wasted, so grow back slowly after a recovery.
  run->batch_limit = end == BATCH_DONE ? least_int(2 * run->batch_limit, MAX_BATCH) : 1;
  if (!finish_and_agree(run))
    return false;
  if (end == BATCH_BAD_BOUNDARY) {
    explain_bad_boundary(&run->config, run->time, &run->report);
    run->report.status = FLOWINIT_FAILED;
    return false;
  }
  return (end == BATCH_DONE || recover(run, *s)) &&
         (run->time > from ||
          fail(&run->report, "at step %lld the time step is too small to change the time, %.17g",
               (long long)run->step, run->time));
}

bool advance_state(flowinit_run *run, double target, flowinit_request *request) {
  const config *c = &run->config;
  const scheme s = scheme_of(run, target);
  const double first_time = *run->restart_path ? run->restart.time : 0;
  *request = FLOWINIT_GO_ON;
  run->batch_limit = MAX_BATCH;
  if (isnan(run->speed) && !survey_state(run))
    return false;
  while (run->time < target && has_steps_left(run) && *request == FLOWINIT_GO_ON) {
    const double start = seconds_now();
    const bool stepped = take_batch(run, &s);
    run->stepping.seconds += seconds_now() - start;
    if (!stepped || !poll_writer(run))
      return false;
    double done = (run->time - first_time) / (fmax(target, c->solver.end_time) - first_time);
    if (c->solver.max_steps != UNSET)
      done = fmax(done, (double)(run->step - run->first_step) /
                            (double)(c->solver.max_steps - run->first_step));
    *request = show_progress(run, "stepping", done);
  }
  return true;
}

bool check_boundary_states(flowinit_run *run) {
  fields *f = &run->fields;
  const scheme s = scheme_of(run, INFINITY);
  step_clock now = {run->time, 1, 0};
  copy_clocks(f, run->clocks, &now, 1);
  f->backend->fill_ghost_cells(&f->device, &f->subdomain, &f->planes, &s, run->clocks);
  gather_clocks(run, &now, run->clocks, 1);
  if (finish_and_agree(run) && isinf(now.inflow_speed))
    explain_bad_boundary(&run->config, run->time, &run->report);
  return is_clean(&run->report);
}
