// The step with features. With the default flux and limiter, each has a kernel of its own; any
// other run, and every repair, takes a general one.
#include "step_variants.cuh"

namespace {

template <int GASES, int CARRIED, int THREADS>
struct carrying : variant<THREADS> {
  DEVICE march_features fixed(march_features) {
    return {FLUX_HYBRID, LIMITER_MC, false, GASES, CARRIED, CARRIED};
  }
};

template <int MOST_CARRIED>
struct general : variant<MOST_CARRIED ? 256 : 384, 1, true> {
  DEVICE march_features fixed(march_features f) {
    f.most_carried = MOST_CARRIED;
    f.gases = MOST_CARRIED ? f.gases : 0;
    f.carried = MOST_CARRIED ? f.carried : 0;
    return f;
  }
};

tile step_generally(device *d, const step_job &job) {
  return carried_count(&job.sub.mixture) == 0 ? launch_step<general<0>>(d, job)
                                              : launch_step<general<MAX_CARRIED>>(d, job);
}

} // namespace

tile OPERATION(step_with_features)(device *d, const subdomain *sub, const planes *p,
                                   const scheme *s, step_clock *clock, span rows, tile shape) {
  const step_job job = job_for(sub, p, s, clock, rows, shape);
  const march_features f = features_of(sub, s, nullptr);
  const bool is_default = f.flux == FLUX_HYBRID && f.limiter == LIMITER_MC;
  if (is_default && f.carried == 1)
    return launch_step<carrying<0, 1, 384>>(d, job);
  if (is_default && f.carried == 2 && f.gases == 2)
    return launch_step<carrying<2, 2, 384>>(d, job);
  return step_generally(d, job);
}

void OPERATION(repair)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                       step_clock *clock, const cell_mark *marks, int round) {
  step_job job = job_for(sub, p, s, clock, {0, sub->rows}, {4 * STRIP, 16});
  job.marks = marks;
  job.round = round;
  step_generally(d, job);
}
