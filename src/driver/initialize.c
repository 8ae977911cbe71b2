#include "simulation.h"

#include "summarize.h"

#include <stdlib.h>
#include <string.h>

#include "hdf5/import.h"
#include "hdf5/stored_edges.h"
#include "solver/filter.h"
#include "solver/forcing.h"
#include "solver/initial_condition.h"
#include "solver/scheme.h"
#include "state/placement.h"
#include "state/subdomain.h"
#include "watcher_list.h"

void reset_simulation(flowinit_run *run) {
  close_watchers(run);
  close_stepper(&run->stepper, &run->state);
  release_state(&run->state);
  free_errors(&run->errors);
  run->summary = (run_summary){0};
  run->ended = 0;
  run->stage = run->stage == RUN_INITIALIZED ? RUN_CREATED : run->stage;
}

void follow_start_file(flowinit_run *run) {
  config *c = &run->config;
  char *path = run->restart.path;
  if (is_restart(run) && follow_file(&run->start_file, path, c) != path)
    memcpy(path, run->start_file.path, PATH_MAX);
  else if (!is_restart(run) && c->problem.initial.file)
    c->problem.initial.file = follow_file(&run->start_file, c->problem.initial.file, c);
}

bool place_simulation(flowinit_run *run) {
  reset_simulation(run);
  follow_start_file(run);
  return place_state(&run->state, &run->config.problem, &run->config.compute, &run->ranks,
                     ghost_depth_of(&run->config.problem), &run->progress, &run->report);
}

static void note_what_is_lost_of_file(flowinit_run *run) {
  const config *c = &run->config;
  snapshot_header h;
  config stored = {0};
  report if_no_snapshot = {0};
  const bool is_snapshot = read_header(c->problem.initial.file, &h, &if_no_snapshot);
  if (is_snapshot && !has_same_domain(&h, c))
    tell(&run->progress,
         "%s covers [%g, %g] x [%g, %g], and is being stretched to this grid.x and grid.y",
         c->problem.initial.file, h.x[0], h.x[1], h.y[0], h.y[1]);
  if (is_snapshot && read_config(&stored, h.config_text, NULL, 0, &if_no_snapshot) &&
      stored.problem.bodies.count > c->problem.bodies.count)
    add_warning(run, "initial.file has bodies that this config lacks, so their cells become gas");
  free_config(&stored);
  free(h.config_text);
}

static bool fill_planes(flowinit_run *run) {
  const config *c = &run->config;
  const char *file = is_restart(run) ? run->restart.path : c->problem.initial.file;
  if (file)
    import_fields(is_restart(run) ? file : NULL, c, &run->state.geometry, &run->state.storage,
                  &run->report);
  if (!finish_and_agree(&run->state, &run->report) || is_restart(run))
    return is_clean(&run->report);
  if (file)
    note_what_is_lost_of_file(run);
  if (strncmp(run->file_note, "warning: ", strlen("warning: ")) == 0)
    add_warning(run, run->file_note + strlen("warning: "));
  else if (*run->file_note)
    tell(&run->progress, "%s", run->file_note);
  return apply_initial_condition(&run->state, &c->problem, &run->progress, &run->report);
}

static bool restore_edges(flowinit_run *run) {
  read_edges(run->restart.path, &run->state.edges, &run->report);
  send_edges(&run->state.edges, &run->state.storage);
  return finish_and_agree(&run->state, &run->report);
}

bool initialize_simulation(flowinit_run *run) {
  const config *c = &run->config;
  flow_state *state = &run->state;
  report *r = &run->report;
  const int64_t step = is_restart(run) ? run->restart.header.step : 0;
  run->start_time = is_restart(run) ? run->restart.header.time : 0;
  if (!allocate_state(state, &c->problem, r))
    return false;
  open_stepper(&run->stepper, state, &c->problem);
  if (state->geometry.changes_shape)
    add_warning(run, state->geometry.warning);
  else if (*state->geometry.warning)
    tell(&run->progress, "%s", state->geometry.warning);
  run->progress.shown = (flowinit_progress){.time = run->start_time, .step = step};
  show_progress(&run->progress, &run->ranks, "init", 0);

  const double start = seconds_now();
  if (!fill_planes(run))
    return false;
  run->summary.init =
      (phase_cost){seconds_now() - start, state->table.count * field_bytes(&c->problem)};
  note_filled(state, run->start_time, step, run->restart.header.origin);
  run->restart.revision = state->revision;
  if ((is_restart(run) ? check_physical(state, r) && restore_edges(run)
                       : check_initial_condition(state, &c->problem, r)) &&
      check_gravity(state, &c->problem, r))
    run->stage = RUN_INITIALIZED;
  return is_clean(r);
}

bool filter_simulation(flowinit_run *run) {
  return filter_state(&run->state, &run->config.problem, &run->progress, &run->summary.filter,
                      &run->report);
}
