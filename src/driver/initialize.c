// Gives a simulation its device and its first fields.
#include <stdlib.h>
#include <string.h>

#include "hdf5/sets/maps.h"
#include "simulation.h"
#include "solver/filter.h"
#include "solver/initial_condition.h"
#include "solver/kernels.h"
#include "solver/terms.h"
#include "state/context.h"
#include "state/maps/maps.h"
#include "state/state.h"

void reset_simulation(simulation *sim) {
  reset_scene(&sim->scene);
  sim->is_recording = false;
  end_steering(sim);
  close_stepper(&sim->stepper, &sim->state);
  release_state(&sim->state);
  sim->ended = 0;
  sim->status = sim->status == SIMULATION_INITIALIZED ? SIMULATION_CREATED : sim->status;
}

void refresh_stored_config(simulation *sim) {
  char *text = sim->has_stale_text ? stored_config_text(&sim->config, &sim->report) : NULL;
  if (!text)
    return;
  free(sim->scene.context.config_text);
  sim->scene.context.config_text = text;
  sim->has_stale_text = false;
}

void follow_start_file(simulation *sim) {
  config *c = &sim->config;
  char *path = sim->restart.path;
  if (is_restart(sim) && follow_file(&sim->start_file, path, &c->output.prefix) != path)
    memcpy(path, sim->start_file.path, PATH_MAX);
  else if (!is_restart(sim) && c->problem.initial.file)
    c->problem.initial.file =
        follow_file(&sim->start_file, c->problem.initial.file, &c->output.prefix);
  sim->has_stale_text = true;
  refresh_stored_config(sim);
}

bool place_simulation(simulation *sim) {
  if (sim->config.ensemble.is_given)
    return refuse(&sim->report,
                  "an ensemble has no fields of its own; run it whole, or choose one member");
  reset_simulation(sim);
  follow_start_file(sim);
  return place_state(&sim->state, &sim->config.problem, &sim->config.compute, &sim->ranks,
                     &sim->progress, &sim->report);
}

static void note_what_is_lost_of_file(simulation *sim) {
  const problem *p = &sim->config.problem;
  snapshot_header h;
  config stored = {0};
  report if_no_snapshot = {0};
  const bool is_snapshot = read_header(p->initial.file, &h, &if_no_snapshot);
  if (is_snapshot && !has_same_domain(&h, p))
    tell(&sim->progress,
         "%s covers [%g, %g] x [%g, %g], and is being stretched to this grid.x and grid.y",
         p->initial.file, h.x[0], h.x[1], h.y[0], h.y[1]);
  if (is_snapshot && read_config(&stored, h.config_text, NULL, 0, &if_no_snapshot) &&
      stored.problem.bodies.count > p->bodies.count)
    add_warning(&sim->scene,
                "initial.file has bodies that this config lacks, so their cells become gas");
  free_config(&stored);
  free(h.config_text);
}

static bool fill_planes(simulation *sim) {
  const problem *p = &sim->config.problem;
  if (is_restart(sim)) {
    if (*sim->restart.note)
      tell(&sim->progress, "%s", sim->restart.note);
    import_fields(sim->restart.path, p, &sim->state.geometry, &sim->state.storage, &sim->report);
    import_maps(sim->restart.path, &sim->state, &sim->report);
    return finish_and_agree(&sim->state, &sim->report);
  }
  if (p->initial.file)
    note_what_is_lost_of_file(sim);
  if (starts_with(sim->file_note, "warning: "))
    add_warning(&sim->scene, sim->file_note + strlen("warning: "));
  else if (*sim->file_note)
    tell(&sim->progress, "%s", sim->file_note);
  return start_flow(sim);
}

static bool restore_stored_margins(simulation *sim) {
  import_margins(sim->restart.path, &sim->state, &sim->report);
  return finish_and_agree(&sim->state, &sim->report);
}

static bool restore_edges(simulation *sim) {
  read_edges(sim->restart.path, &sim->state.edges, &sim->report);
  send_edges(&sim->state.edges, &sim->state.storage);
  return finish_and_agree(&sim->state, &sim->report);
}

// Earlier releases cut the bodies to other shapes.
static bool note_change_in_totals(simulation *sim) {
  const problem *p = &sim->config.problem;
  double before[STATE_SIZE];
  reduction now;
  const bool is_earlier =
      p->bodies.count > 0 && read_earlier_totals(sim->restart.path, p, before, &sim->report);
  if (all_agree(&sim->ranks, &sim->report) && is_earlier &&
      reduce_state(&sim->state, &now, &sim->report))
    tell(&sim->progress,
         "the snapshot's release cut the bodies to coarser shapes. Each cell keeps its values, so "
         "the "
         "totals change: mass from %.9g to %.9g, momentum_x from %.9g to %.9g, momentum_y from "
         "%.9g to "
         "%.9g, and energy from %.9g to %.9g",
         before[DENSITY], now.total[DENSITY], before[MOMENTUM_X], now.total[MOMENTUM_X],
         before[MOMENTUM_Y], now.total[MOMENTUM_Y], before[TOTAL_ENERGY], now.total[TOTAL_ENERGY]);
  return is_clean(&sim->report);
}

bool initialize_simulation(simulation *sim) {
  const problem *p = &sim->config.problem;
  flow_state *state = &sim->state;
  report *r = &sim->report;
  const int64_t step = is_restart(sim) ? sim->restart.header.step : 0;
  sim->scene.start_time = is_restart(sim) ? sim->restart.header.time : 0;
  compile_kernels(&state->storage, p, r);
  if (!all_agree(&sim->ranks, r) || !allocate_state(state, p, r) ||
      !store_place_factors(state, p, r))
    return false;
  open_stepper(&sim->stepper, state);
  if (!open_maps(state, &sim->config.output, r))
    return false;
  if (p->bodies.count > 0 && state->geometry.grid.least_speck.body != UNSET)
    add_warning(&sim->scene, "a part of a body is smaller than a cell, so its force is wrong; a "
                             "new run would refuse it");
  sim->progress.shown = (flowinit_progress){.time = sim->scene.start_time, .step = step};
  show_progress(&sim->progress, &sim->ranks, "init", 0);

  const double start = seconds_now();
  if (!fill_planes(sim))
    return false;
  sim->scene.found.init = (phase_cost){seconds_now() - start, state->table.count * field_bytes(p)};
  note_filled(state, sim->scene.start_time, step, sim->restart.header.origin);
  note_pace(state, sim->restart.header.is_mostly_fast);
  note_source_speed(state, has_sources(p) ? sim->restart.header.source_speed : 0);
  sim->restart.revision = state->revision;
  if (check_viscosity(state, p, conserved_planes(state), r) &&
      (is_restart(sim) ? restore_stored_margins(sim) && check_physical(state, r) &&
                             restore_edges(sim) && note_change_in_totals(sim)
                       : check_initial_condition(state, p, r)) &&
      check_gravity(state, p, r))
    sim->status = SIMULATION_INITIALIZED;
  return is_clean(r);
}

bool filter_simulation(simulation *sim) {
  return filter_state(&sim->state, &sim->config.problem, &sim->progress, &sim->scene.found.filter,
                      &sim->report);
}
