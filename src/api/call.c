#include "call.h"

call enter(flowinit_run *run) {
  call c = {run, newlocale(LC_ALL_MASK, "C", (locale_t)0), (locale_t)0};
  c.callers = uselocale(c.ours);
  if (run) {
    run->report.status = FLOWINIT_OK;
    run->report.message[0] = '\0';
    c.may_use_gpu = run->status >= SIMULATION_CREATED && run->config.compute.backend != BACKEND_CPU;
    if (c.may_use_gpu)
      c.callers_context = current_cuda_context();
    if (run->state.storage.backend)
      run->state.storage.backend->select(&run->state.storage.device);
  }
  return c;
}

flowinit_status leave(call c) {
  if (c.may_use_gpu && !restore_cuda_context(c.callers_context))
    fail(&c.run->report, "CUDA failed while restoring the caller's GPU");
  uselocale(c.callers);
  if (c.ours)
    freelocale(c.ours);
  return c.run ? c.run->report.status : FLOWINIT_BAD_INPUT;
}

// A summary is measured when it is asked for. Among ranks that would hang a program in which only
// one of them asks, so there it is measured now. A failure to do so shows when it is asked for.
flowinit_status leave_after_change(call c) {

  report unreported = {0};
  if (c.run && c.run->status == SIMULATION_INITIALIZED && c.run->ranks.count > 1)
    measure_results(&c.run->scene, &unreported);
  return leave(c);
}

bool is_created(flowinit_run *run) {
  return run && (run->status >= SIMULATION_CREATED ||
                 refuse(&run->report, "flowinit_create() failed for this run"));
}

bool is_initialized(flowinit_run *run) {
  return is_created(run) && (run->status == SIMULATION_INITIALIZED ||
                             refuse(&run->report, "call flowinit_initialize() first"));
}

bool ranks_agree(flowinit_run *run) { return all_agree(&run->ranks, &run->report); }
