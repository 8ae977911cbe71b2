#include "watch_surfaces.h"

#include <stdlib.h>

#include "output/surface_table.h"
#include "solver/wall_loads.h"

static bool observe(flowinit_run *run, occasion now, report *r) {
  const config *c = &run->config;
  if ((now != AT_END && now != AT_STOP) || c->problem.bodies.count == 0 || !is_clean(r))
    return true;
  wall_load *loads = gather_wall_loads(&run->state, &c->problem, r);
  for (int n = 0; n < c->problem.bodies.count && is_clean(r) && run->ranks.rank == 0; n++)
    write_surface_table(c, n, &run->state.geometry.grid, loads, r);
  free(loads);
  return all_agree(&run->ranks, r);
}

const watcher surface_watcher = {.observe = observe};
