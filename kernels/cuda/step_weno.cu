// A stage of the fifth-order scheme.
#include "step_variants.cuh"

tile OPERATION(step_by_weno)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                             step_clock *clock, span rows, tile shape) {
  step_job job = job_for(sub, p, s, clock, rows, shape);
  job.s.limiter = LIMITER_MC; // this march has no use for it
  return launch_first_that_fits<variant<SCHEME_WENO5, 256, 1>, one_gas<SCHEME_WENO5>,
                                general<SCHEME_WENO5, MAX_CARRIED>>(d, job);
}
