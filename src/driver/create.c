// From sources to a simulation with its config and its watchers.
#include <math.h>
#include <stdlib.h>

#include "formula/noises.h"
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

static bool check_start(simulation *sim) {
  problem *p = &sim->config.problem;
  return check_column(&p->mesh, &sim->report) &&
         (!p->initial.file ||
          check_initial_file(p, sim->file_note, sizeof sim->file_note, &sim->report));
}

static bool read_fresh(simulation *sim, const flowinit_source *sources, size_t count) {
  config *c = &sim->config;
  return read_fresh_config(c, load_stored_config, sources, count, &sim->report) &&
         (!c->ensemble.is_given || survey_members(c, &sim->report)) && check_start(sim);
}

// The member's resolved config, with its own folder, takes the place of the ensemble's.
static bool read_one_member(simulation *sim, const char *number, const char *restart) {
  config *c = &sim->config, member = {0};
  report *r = &sim->report;
  char *end, *text = NULL, folder[PATH_MAX];
  const long long wanted = strtoll(number, &end, 10);
  if (!c->ensemble.is_given)
    return refuse(r, "a member was chosen, but the config has no ensemble");
  if (end == number || *end || wanted < 0 || wanted >= c->ensemble.count)
    return refuse(r, "there is no member \"%.60s\": they are numbered from 0 to %lld", number,
                  (long long)c->ensemble.count - 1);
  if (read_member(&member, c, (member_choice){wanted, .takes_snapshots = true}, r)) {
    member.output.prefix.directory = name_member_folder(&c->output.prefix, wanted, folder);
    text = stored_config_text(&member, r);
  }
  free_config(&member);
  free_config(c);
  const flowinit_source source = {FLOWINIT_TEXT, text};
  const bool is_read =
      text && (restart ? read_restart(sim, restart, &source, 1) : read_fresh(sim, &source, 1));
  free(text);
  return is_read;
}

static bool read_inputs(simulation *sim, const flowinit_source *sources, size_t count) {
  report *r = &sim->report;
  const char *last[FLOWINIT_MEMBER + 1] = {0};
  for (size_t n = 0; n < count; n++) {
    if (!sources || !sources[n].text || (unsigned)sources[n].kind > FLOWINIT_MEMBER)
      return refuse(r, "source %zu has no text, or is of no known kind", n);
    last[sources[n].kind] = sources[n].text;
  }
  const char *restart = last[FLOWINIT_RESTART], *index = last[FLOWINIT_INDEX],
             *member = last[FLOWINIT_MEMBER];
  if (index)
    return restart || member
               ? refuse(r,
                        "a run that draws stored snapshots can neither restart nor choose a member")
               : read_stored_run(sim, index, sources, count);
  if (member)
    return read_fresh(sim, sources, count) && read_one_member(sim, member, restart);
  if (restart && !names_ensemble(sources, count))
    return read_restart(sim, restart, sources, count);
  if (restart && strcmp(restart, "latest") != 0)
    return refuse(
        r,
        "an ensemble restarts only from \"latest\"; for a member's snapshot, choose that member");
  sim->resumes_ensemble = restart != NULL;
  return read_fresh(sim, sources, count);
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
static const watcher *const watchers[] = {
    &settling_watcher, &progress_watcher, &wall_clock_watcher, &digit_watcher,   &probe_watcher,
    &history_watcher,  &line_watcher,     &movie_watcher,      &dataset_watcher, &snapshot_watcher,
    &profile_watcher,  &surface_watcher,  &time_step_watcher,  &side_watcher,    NULL};

// For a member that has no folder. Its steps still land on the snapshots' times.
static const watcher *const silent_watchers[] = {&settling_watcher,
                                                 &progress_watcher,
                                                 &digit_watcher,
                                                 &dataset_watcher,
                                                 &snapshot_watcher,
                                                 &side_watcher,
                                                 NULL};

static void add_stored_outputs(output_list *outputs, const char *config_text, report *r) {
  config stored;
  if (read_config(&stored, config_text, NULL, 0, &(report){0}))
    add_outputs_of(outputs, &stored.problem, &stored.output, r);
  free_config(&stored);
}

static void set_scene(simulation *sim, member_output member) {
  const config *c = &sim->config;
  sim->scene = (scene){{&c->problem, &c->output, &sim->ranks, &sim->progress,
                        .add_stored_outputs = add_stored_outputs},
                       &sim->state,
                       &sim->stepper,
                       &sim->restart,
                       &sim->report,
                       .member = member};
  open_scene(&sim->scene, member.has_no_folder ? silent_watchers : watchers, &sim->report);
  follow_start_file(sim);
}

// A shorter wave would pass for a longer one. That does no harm on a steady run's coarser grids.
static bool check_noises(const problem *p, report *r) {
  for (int axis = 0; axis < 2; axis++) {
    const double *range = axis ? p->grid.y : p->grid.x,
                 periods = most_periods_of_noise(&p->program, axis);
    if (2 * periods > round((range[1] - range[0]) / (axis ? p->mesh.dy : p->mesh.dx)))
      return refuse(r,
                    "noise() has waves of %.0f periods along %c, and each period needs two cells; "
                    "lower its second argument, or refine the grid",
                    periods, "xy"[axis]);
  }
  return true;
}

bool create_simulation(simulation *sim, const flowinit_source *sources, size_t count) {
  sim->created = seconds_now();
  if (open_ranks(&sim->ranks, &sim->report) && create_on_ranks(sim, sources, count) &&
      !is_restart(sim) && sim->stored.index.count == 0 &&
      !check_noises(&sim->config.problem, &sim->report))
    sim->status = SIMULATION_REFUSED;
  return is_clean(&sim->report);
}

bool create_on_ranks(simulation *sim, const flowinit_source *sources, size_t count) {
  if (read_inputs(sim, sources, count) &&
      (sim->config.ensemble.is_given ||
       check_rank_count(&sim->config.problem, sim->ranks.count, &sim->report)))
    set_scene(sim, (member_output){0});
  if (all_agree(&sim->ranks, &sim->report))
    sim->status = SIMULATION_CREATED;
  return is_clean(&sim->report);
}

bool create_from_config(simulation *sim, member_output member) {
  if (check_start(sim))
    set_scene(sim, member);
  sim->status = is_clean(&sim->report) ? SIMULATION_CREATED : sim->status;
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
