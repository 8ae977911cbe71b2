#include <math.h>
#include <stdlib.h>

#include "simulation.h"
#include "state/context.h"

// Every row is padded to 512 bytes, and the kernels work along rows.
static bool check_column(const mesh *m, report *r) {
  return m->nx > 1 || m->ny < 1000000 ||
         refuse(
             r,
             "a grid of 1x%d cells takes 64 times the memory of its transpose, and over ten times "
             "as long; lay the flow along x, with grid.nx = %d and grid.ny = 1",
             m->ny, m->ny);
}

static bool read_inputs(simulation *sim, const flowinit_source *sources, size_t count) {
  config *c = &sim->config;
  report *r = &sim->report;
  const char *restart = NULL, *index = NULL;

  for (size_t n = 0; n < count; n++) {
    if (!sources || !sources[n].text || (unsigned)sources[n].kind > FLOWINIT_INDEX)
      return refuse(r, "source %zu has no text, or is of no known kind", n);
    restart = sources[n].kind == FLOWINIT_RESTART ? sources[n].text : restart;
    index = sources[n].kind == FLOWINIT_INDEX ? sources[n].text : index;
  }
  if (index)
    return restart ? refuse(r, "a run cannot both restart and draw stored snapshots")
                   : read_stored_run(sim, index, sources, count);
  if (restart)
    return read_restart(sim, restart, sources, count);
  return read_fresh_config(c, load_stored_config, sources, count, r) &&
         check_column(&c->problem.mesh, r) &&
         (!c->problem.initial.file ||
          check_initial_file(&c->problem, sim->file_note, sizeof sim->file_note, r));
}

static bool check_rank_count(const problem *p, int count, report *r) {
  const int ny = p->mesh.ny, radius = p->filter.passes > 0 ? p->filter.stencil.radius : 0;
  const int depth = ghost_depth_of(p) > radius ? ghost_depth_of(p) : radius;
  return count == 1 || ny / count >= depth ||
         refuse(r, "%d ranks are too many for grid.ny = %d: each needs %d rows, so use at most %d",
                count, ny, depth, (int)fmax(1, (double)ny / depth));
}

// In the order in which they look. Snapshots come after all that a restart from them would not
// write again.
static const watcher *const watchers[] = {&settling_watcher,   &progress_watcher,
                                          &wall_clock_watcher, &digit_watcher,
                                          &probe_watcher,      &history_watcher,
                                          &line_watcher,       &movie_watcher,
                                          &snapshot_watcher,   &profile_watcher,
                                          &surface_watcher,    &time_step_watcher,
                                          &side_watcher,       NULL};

static void add_stored_outputs(output_list *outputs, const char *config_text, report *r) {
  config stored;
  if (read_config(&stored, config_text, NULL, 0, &(report){0}))
    add_outputs_of(outputs, &stored.problem, &stored.output, r);
  free_config(&stored);
}

static void set_scene(simulation *sim) {
  const config *c = &sim->config;
  sim->scene = (scene){{&c->problem, &c->output, &sim->ranks, &sim->progress,
                        .add_stored_outputs = add_stored_outputs},
                       &sim->state,
                       &sim->stepper,
                       &sim->restart,
                       &sim->report};
  open_scene(&sim->scene, watchers, &sim->report);
  follow_start_file(sim);
}

bool create_simulation(simulation *sim, const flowinit_source *sources, size_t count) {
  sim->created = seconds_now();
  return open_ranks(&sim->ranks, &sim->report) && create_on_ranks(sim, sources, count);
}

bool create_on_ranks(simulation *sim, const flowinit_source *sources, size_t count) {
  if (read_inputs(sim, sources, count) &&
      check_rank_count(&sim->config.problem, sim->ranks.count, &sim->report))
    set_scene(sim);
  if (all_agree(&sim->ranks, &sim->report))
    sim->status = SIMULATION_CREATED;
  return is_clean(&sim->report);
}

void destroy_simulation(simulation *sim) {
  reset_simulation(sim);
  close_ranks(&sim->ranks);
  free_config(&sim->config);
  free_scene(&sim->scene);
  empty_index(&sim->stored.index);
  free_config(&sim->stored.original);
  free(sim->restart.header.config_text);
  free(sim->description);
}
