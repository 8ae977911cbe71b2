// The ghost cells before a step.
#include "physics/ghost_cells.h"
#include "physics/time_step.h"
#include "tiles.h"

typedef struct {
  const subdomain *subdomain;
  const planes *planes;
  const scheme *scheme;
  double time;
} ghost_job;

VECTORIZED static double OPERATION(fill_ghosts)(const void *context, patch ghosts) {
  const ghost_job *job = context;
  const gas g = gas_of(job->subdomain);
  real fastest = 0;
  for (int n = ghosts.i; n < ghosts.i + ghosts.width; n++)
    fastest = greater(fastest,
                      fill_ghost_cell(job->subdomain, g, job->planes, job->scheme, job->time, n));
  return fastest;
}

void OPERATION(fill_ghost_cells)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                                 step_clock *clock) {
  if (!is_running(*clock, s))
    return;
  const ghost_job job = {sub, p, s, clock->time};
  clock->inflow_speed = for_each_tile(d, ghost_cell_count(sub), (span){0, 1}, (tile){256, 1},
                                      OPERATION(fill_ghosts), &job);
}
