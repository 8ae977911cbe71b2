#include "simulation.h"

#include <math.h>

#include "check_states.h"
#include "solver/scheme.h"
#include "state/placement.h"
#include "state/subdomain.h"

static bool all_have_gpus(const ranks *all) {
  double any_without = cuda_runtime.count_devices() <= 0;
  share_maximum(all, &any_without, 1);
  return any_without == 0;
}

// The run may be meant for another machine, unless the config names a back end that is here.
static bool check_fit(flowinit_run *run) {
  const config *c = &run->config;
  if (c->compute.backend == BACKEND_CUDA && !all_have_gpus(&run->ranks)) {
    tell(&run->progress,
         "warning: there is no GPU here, so the tiles are not checked, nor whether the fields' "
         "%s fit",
         bytes_text((double)c->problem.mesh.nx * c->problem.mesh.ny *
                    (double)value_size_of(&c->problem) * count_of_planes(&c->problem))
             .text);
    return true;
  }
  flow_state trial = {0};
  report warning = {0};
  place_state(&trial, &c->problem, &c->compute, &run->ranks, ghost_depth_of(&c->problem),
              &(progress){0}, c->compute.backend == BACKEND_AUTO ? &warning : &run->report);
  release_state(&trial);
  if (!is_clean(&warning))
    tell(&run->progress, "warning: on this machine, %s", warning.message);
  return is_clean(&run->report);
}

bool check_simulation(flowinit_run *run) {
  const config *c = &run->config;
  if (run->stage != RUN_INITIALIZED && !check_fit(run))
    return false;
  follow_start_file(run);
  const starting_point start = {.file =
                                    is_restart(run) ? run->restart.path : c->problem.initial.file,
                                .is_restart = is_restart(run),
                                .time = is_restart(run) ? run->restart.header.time : 0};
  if (*run->file_note)
    tell(&run->progress, "%s", run->file_note);
  double cells = 0;
  if (!check_states(c, &start, &run->ranks, &run->progress, &cells, &run->report))
    return false;
  run->sampled_cells = cells < (double)c->problem.mesh.nx * c->problem.mesh.ny ? cells : 0;
  if (run->sampled_cells > 0)
    tell(&run->progress, "the grid is large, so only a sample of %.0f cells was checked", cells);
  return true;
}
