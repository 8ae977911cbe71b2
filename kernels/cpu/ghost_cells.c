// The ghost cells before a step.
#include "physics/ghost_cells.h"
#include "tiles.h"

typedef struct {
  boundary boundary;
  step_clock now;
  ghost_pass pass;
} ghost_job;

VECTORIZED static double OPERATION(fill_ghosts)(const void *context, patch ghosts) {
  const ghost_job *job = context;
  real fastest = 0;
  for (int n = ghosts.i; n < ghosts.i + ghosts.width; n++)
    fastest = greater(fastest, fill_ghost_cell(&job->boundary, job->now, job->pass, n));
  return fastest;
}

void OPERATION(fill_ghost_cells)(device *d, const subdomain *sub, const planes *p, const scheme *s,
                                 step_clock *clock, ghost_pass pass) {
  if (!is_running(*clock, s))
    return;
  const ghost_job job = {{sub, p, s, gas_of(sub)}, *clock, pass};
  clock->inflow_speed =
      fmax(clock->inflow_speed, for_each_tile(d, ghost_cell_count(sub), (span){0, 1},
                                              (tile){256, 1}, OPERATION(fill_ghosts), &job));
}
