// The public functions that make a run and take it through its phases.
#include <math.h>
#include <stdlib.h>

#include "call.h"
#include "driver/ensemble/ensemble.h"
#include "solver/kernels.h"

const char *flowinit_version(void) { return FLOWINIT_VERSION; }

int flowinit_has_cuda(void) { return 1; }

flowinit_status flowinit_create(flowinit_run **run, const flowinit_source *sources, size_t count) {
  if (!run)
    return FLOWINIT_BAD_INPUT;
  *run = calloc(1, sizeof **run);
  if (!*run)
    return FLOWINIT_BAD_INPUT;
  const call c = enter(*run);
  if (create_simulation(*run, sources, count) &&
      (*run)->config.compute.cuda_aware_mpi == CUDA_AWARE_MPI_OFF)
    (*run)->ranks.reads_gpu_memory = false;
  return leave(c);
}

void flowinit_destroy(flowinit_run *run) {
  const call c = enter(run);
  flowinit_observe(run, NULL, NULL);
  if (run && run->ranks.count == 1) // among ranks, MPI may have ended by now
    end_recording(run);
  if (run)
    destroy_simulation(run);
  leave(c);
  free(run);
}

const char *flowinit_message(const flowinit_run *run) {
  return !run                     ? "there is no run: no memory for one?"
         : is_clean(&run->report) ? ""
                                  : run->report.message;
}

void flowinit_observe(flowinit_run *run, flowinit_observer observer, void *given) {
  if (!run)
    return;
  run->progress.observer = observer;
  run->progress.context = given;
}

flowinit_status flowinit_compile(flowinit_run *run, const char *architecture) {
  const call c = enter(run);
  int compiled = 0;
  if (is_created(run)) {
    architecture = architecture ? architecture : "";
    if (run->config.ensemble.is_given)
      compile_for_members(&run->config, architecture, &compiled, &run->report);
    else
      compile_ahead(&run->config.problem, architecture, false, &compiled, &run->report);
    if (ranks_agree(run))
      tell(&run->progress, "compiled %d kernel%s for %s; the cache has all that this run can use",
           compiled, plural(compiled), architecture);
  }
  return leave(c);
}

flowinit_status flowinit_initialize(flowinit_run *run) {
  const call c = enter(run);
  if (is_created(run) && end_recording(run) && place_simulation(run))
    initialize_simulation(run);
  return leave_after_change(c);
}

flowinit_status flowinit_filter(flowinit_run *run) {
  const call c = enter(run);
  if (is_initialized(run))
    filter_simulation(run);
  return leave_after_change(c);
}

static bool check_end_time(flowinit_run *run, double time) {
  double latest = isfinite(time) ? time : 0;
  share_maximum(&run->ranks, &latest, 1);
  if (!(time >= run->state.time && isfinite(time)))
    refuse(&run->report, "cannot advance from time %.17g to %g", run->state.time, time);
  if (ranks_agree(run) && time != latest)
    refuse(&run->report, "cannot advance the ranks to different times");
  return ranks_agree(run);
}

flowinit_status flowinit_advance(flowinit_run *run, double time) {
  const call c = enter(run);
  if (is_initialized(run) && check_end_time(run, time))
    advance_simulation(run, (instant){time, NEVER.step});
  return leave_after_change(c);
}

static bool check_step_count(flowinit_run *run, int64_t steps) {
  const bool is_shared = is_as_on_first_rank(&run->ranks, (uint64_t)steps);
  if (steps < 0 || steps >= NEVER.step - run->state.step)
    refuse(&run->report, "cannot advance by %lld steps", (long long)steps);
  else if (!is_shared)
    refuse(&run->report, "cannot advance the ranks by different numbers of steps");
  return ranks_agree(run);
}

flowinit_status flowinit_advance_steps(flowinit_run *run, int64_t steps) {
  const call c = enter(run);
  if (is_initialized(run) && check_step_count(run, steps))
    advance_simulation(run, (instant){NEVER.time, run->state.step + steps});
  return leave_after_change(c);
}

flowinit_status flowinit_get_time(flowinit_run *run, double *time, int64_t *step) {
  const call c = enter(run);
  if (!is_initialized(run))
    return leave(c);
  if (time)
    *time = run->state.time;
  if (step)
    *step = run->state.step;
  return leave(c);
}

flowinit_status flowinit_write_snapshot(flowinit_run *run) {
  const call c = enter(run);
  if (is_initialized(run))
    write_snapshot_now(run);
  return leave(c);
}

flowinit_status flowinit_close_output(flowinit_run *run) {
  const call c = enter(run);
  if (is_created(run)) {
    end_recording(run);
    close_output(&run->scene);
  }
  return leave(c);
}

flowinit_status flowinit_execute(flowinit_run *run) {
  const call c = enter(run);
  if (is_created(run))
    (run->config.ensemble.is_given ? execute_ensemble : execute_simulation)(run);
  return leave_after_change(c);
}

flowinit_status flowinit_render(flowinit_run *run) {
  const call c = enter(run);
  if (is_created(run))
    render_simulation(run);
  return leave(c);
}

// A parallel HDF5 that starts after MPI is shut down by MPI_Finalize, and crashes there if it has
// ever failed to close a file.
int flowinit_join_ranks(void) { return start_hdf5() ? join_ranks() : -1; }

void flowinit_leave_ranks(void) { leave_ranks(); }
