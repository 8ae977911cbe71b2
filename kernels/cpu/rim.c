// The ghost cells before a step.
#include "numerics/rim.h"
#include "numerics/clock.h"
#include "tiles.h"

typedef struct {
  const band *band;
  const planes *planes;
  const scheme *scheme;
  double time;
} rim_job;

VECTORIZED static double OPERATION(fill_ghosts)(const void *context, patch ghosts) {
  const rim_job *job = context;
  const gas g = gas_of(job->band);
  real fastest = 0;
  for (int n = ghosts.i; n < ghosts.i + ghosts.width; n++)
    fastest = greater(fastest, fill_ghost(job->band, g, job->planes, job->scheme, job->time, n));
  return fastest;
}

void OPERATION(fill_rim)(device *d, const band *b, const planes *p, const scheme *s,
                         step_clock *clock) {
  if (!is_running(*clock, s))
    return;
  const rim_job job = {b, p, s, clock->time};
  clock->inflow_speed =
      for_each_tile(d, rim_size(b), (span){0, 1}, (tile){256, 1}, OPERATION(fill_ghosts), &job);
}
