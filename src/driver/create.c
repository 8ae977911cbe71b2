#include "simulation.h"

#include <math.h>
#include <stdlib.h>

#include "hdf5/import.h"
#include "solver/scheme.h"

// Every row is padded to 512 bytes, and the kernels work along rows.
static bool check_column(const mesh *m, report *r) {
  return m->nx > 1 || m->ny < 1000000 ||
         refuse(
             r,
             "a grid of 1x%d cells takes 64 times the memory of its transpose, and over ten times "
             "as long; lay the flow along x, with grid.nx = %d and grid.ny = 1",
             m->ny, m->ny);
}

static bool read_inputs(flowinit_run *run, const flowinit_source *sources, size_t count) {
  config *c = &run->config;
  report *r = &run->report;
  const char *restart = NULL, *index = NULL;

  for (size_t n = 0; n < count; n++) {
    if (!sources || !sources[n].text || (unsigned)sources[n].kind > FLOWINIT_INDEX)
      return refuse(r, "source %zu has no text, or is of no known kind", n);
    restart = sources[n].kind == FLOWINIT_RESTART ? sources[n].text : restart;
    index = sources[n].kind == FLOWINIT_INDEX ? sources[n].text : index;
  }
  if (index)
    return restart ? refuse(r, "a run cannot both restart and draw stored snapshots")
                   : open_stored_run(&run->stored, index, c, sources, count, r);
  if (restart)
    return read_restart(run, restart, sources, count);
  return read_fresh_config(c, load_stored_config, sources, count, r) &&
         check_column(&c->problem.mesh, r) &&
         (!c->problem.initial.file ||
          check_initial_file(c, run->file_note, sizeof run->file_note, r));
}

static bool check_rank_count(const config *c, int count, report *r) {
  const int ny = c->problem.mesh.ny,
            radius = c->problem.filter.passes > 0 ? c->problem.filter.stencil.radius : 0;
  const int depth = ghost_depth_of(&c->problem) > radius ? ghost_depth_of(&c->problem) : radius;
  return count == 1 || ny / count >= depth ||
         refuse(r, "%d ranks are too many for grid.ny = %d: each needs %d rows, so use at most %d",
                count, ny, depth, (int)fmax(1, (double)ny / depth));
}

bool create_simulation(flowinit_run *run, const flowinit_source *sources, size_t count) {
  run->created = seconds_now();
  if (!open_ranks(&run->ranks, &run->report))
    return false;
  if (read_inputs(run, sources, count))
    check_rank_count(&run->config, run->ranks.count, &run->report);
  if (all_agree(&run->ranks, &run->report))
    run->stage = RUN_CREATED;
  if (run->stage == RUN_CREATED)
    follow_start_file(run);
  return is_clean(&run->report);
}

void destroy_simulation(flowinit_run *run) {
  reset_simulation(run);
  close_ranks(&run->ranks);
  free_config(&run->config);
  close_stored_run(&run->stored);
  free(run->restart.header.config_text);
  free(run->description);
}
