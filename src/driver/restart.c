// Finds a restart's snapshot, and whether the config can continue its run.
#include <libgen.h>
#include <string.h>

#include "simulation.h"

static bool locate_restart(simulation *sim, const char *wanted, const config *names) {
  if (strcmp(wanted, "latest") == 0)
    return find_latest_snapshot(names->output.prefix.directory ? names->output.prefix.directory
                                                               : DEFAULT_DIRECTORY,
                                names->output.prefix.name, sim->restart.path, &sim->report);
  return expand_home(wanted, sim->restart.path, &sim->report);
}

static bool has_config(const flowinit_source *sources, size_t count) {
  for (size_t n = 0; n < count; n++)
    if (sources[n].kind == FLOWINIT_FILE || sources[n].kind == FLOWINIT_TEXT)
      return true;
  return false;
}

// Under its stored config, the run goes on beside its snapshot, wherever that has been moved to.
static bool read_snapshot_and_config(simulation *sim, const char *wanted,
                                     const flowinit_source *sources, size_t count) {
  config names;
  report *r = &sim->report;
  snapshot_header *h = &sim->restart.header;
  const bool is_given = has_config(sources, count);
  const bool good = (is_given ? read_run_names : read_output_names)(&names, sources, count, r) &&
                    locate_restart(sim, wanted, &names) && read_header(sim->restart.path, h, r) &&
                    (is_given ? read_restart_config : read_config)(&sim->config, h->config_text,
                                                                   sources, count, r);
  if (good && !is_given && !names.output.prefix.directory)
    sim->config.output.prefix.directory =
        dirname(memcpy(sim->restart_folder, sim->restart.path, PATH_MAX));
  free_config(&names);
  return good;
}

static bool has_same_sides(const problem *a, const problem *b) {
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (a->boundary[s].kind != b->boundary[s].kind)
      return false;
  return true;
}

static void describe_gases(const problem *p, char *text, size_t size) {
  size_t used =
      (size_t)snprintf(text, size, "%s", p->gases.count > 0 ? "the gases" : "one unnamed gas");
  for (int n = 0; n < p->gases.count; n++) {
    const gas_settings *g = &p->gases.items[n];
    used += (size_t)snprintf(text + used, size - used, " %s (%.15g, %.15g)", g->name, g->gamma,
                             g->gas_constant);
  }
  for (int n = 0; n < p->tracers.count; n++)
    used += (size_t)snprintf(text + used, size - used, "%s %s", n == 0 ? " with the tracers" : "",
                             p->tracers.items[n].name);
}

static bool check_same_meaning(const char *path, const problem *before, const problem *now,
                               report *r) {
  char had[768], has[768];
  describe_gases(before, had, sizeof had);
  describe_gases(now, has, sizeof has);
  if (before->grid.geometry != now->grid.geometry)
    return refuse(
        r, "%s is of another grid.geometry; initial.file starts a new run from its fields", path);
  return strcmp(had, has) == 0 ||
         refuse(r,
                "%s has %s, but the config has %s; initial.file starts a new run from its fields",
                path, had, has);
}

// The margins would keep their gas, and the new state would never reach the flow.
static bool check_same_surroundings(const char *path, const config *before, const config *now,
                                    report *r) {
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (changes_state_beyond(before, now, s))
      return refuse(r,
                    "%s has another state beyond boundary.%s%s; initial.file starts a new run from "
                    "its fields",
                    path, side_names[s],
                    now->problem.boundary[s].is_plain_stream ? " than this stream" : "");
  return true;
}

// A wall may change, but a solid cell holds no gas to go on from.
static bool names_a_shape(const char *keys) {
  for (const char *at = keys; *at; at += strcspn(at, ","), at += strspn(at, ", ")) {
    const char *last = memrchr(at, '.', strcspn(at, ","));
    if (starts_with(at, "bodies") &&
        !(last && (starts_with(last, ".wall") || starts_with(last, ".temperature"))))
      return true;
  }
  return false;
}

// `latest` takes whatever run left snapshots under the name, so it must not take another flow's.
static bool compare_starts(simulation *sim, const config *before, bool is_latest) {
  restart_point *restart = &sim->restart;
  char keys[1024] = "a config that cannot be read";
  const bool differs =
      !before->is_resolved || list_changed_start(before, &sim->config, keys, sizeof keys);
  if (differs)
    restart->header.origin = ORIGIN_OTHER_CONFIG;
  else if (restart->header.origin == ORIGIN_CONFIG &&
           !has_same_sides(&before->problem, &sim->config.problem))
    restart->header.origin = ORIGIN_EDITED;
  if (differs && names_a_shape(keys))
    return refuse(
        &sim->report,
        "%s has other bodies; it differs in %s. initial.file starts a new run from its fields",
        restart->path, keys);
  if (differs && is_latest)
    return refuse(&sim->report,
                  "%s is of a run that started otherwise; it differs in %s. To start afresh, leave "
                  "out --restart; to go on from it all the same, give --restart its path",
                  restart->path, keys);
  if (differs)
    snprintf(restart->note, sizeof restart->note,
             "the snapshot's run started otherwise; it differs in %s. Its state is taken as it is",
             keys);
  return true;
}

// It would pass for a map of the whole time.
static bool check_maps(const restart_point *restart, const config *before, const config *now,
                       report *r) {
  const double time = restart->header.time;
  for (int n = 0; n < now->output.maps.count; n++)
    if (now->output.maps.items[n].from < time && !had_same_map(before, now, n))
      return refuse(r, "%s does not have this %s; give it from = %.17g or later, or start afresh",
                    restart->path, now->output.maps.items[n].key, time);
  return true;
}

static void note_lost_digits(restart_point *restart, const problem *p) {
  const size_t used = strlen(restart->note);
  if (restart->header.value_size < value_size_of(p))
    snprintf(restart->note + used, sizeof restart->note - used,
             "%swarning: the snapshot is in single precision, so this double run goes on from "
             "rounded values",
             used > 0 ? "; " : "");
}

// Those of a live run are not the config's, which its user may not expect to come back.
static void note_lost_constants(restart_point *restart, const config *before, const config *now) {
  for (int n = 0; n < now->constants.count && restart->header.origin == ORIGIN_EDITED; n++) {
    const definition *own = &now->constants.items[n],
                     *old = n < before->constants.count ? &before->constants.items[n] : NULL;
    const size_t used = strlen(restart->note);
    if (old && strcmp(old->name, own->name) == 0 && strcmp(old->value.text, own->value.text) != 0)
      snprintf(restart->note + used, sizeof restart->note - used,
               "%swarning: the constant %s is %s in the snapshot, but goes on as the config's %s",
               used > 0 ? "; " : "", own->name, old->value.text, own->value.text);
  }
}

bool read_restart(simulation *sim, const char *wanted, const flowinit_source *sources,
                  size_t count) {
  config *c = &sim->config;
  restart_point *restart = &sim->restart;
  report *r = &sim->report;
  if (!read_snapshot_and_config(sim, wanted, sources, count))
    return false;
  c->problem.is_under_way = true;
  config before;
  read_config(&before, restart->header.config_text, NULL, 0, &(report){0});
  if ((!before.is_resolved || check_same_meaning(restart->path, &before.problem, &c->problem, r)) &&
      check_restart(restart->path, &restart->header, &c->problem, r) &&
      check_maps(restart, &before, c, r) &&
      compare_starts(sim, &before, strcmp(wanted, "latest") == 0) &&
      (!before.is_resolved || check_same_surroundings(restart->path, &before, c, r)))
    note_lost_digits(restart, &c->problem);
  if (before.is_resolved && has_config(sources, count))
    note_lost_constants(restart, &before, c);
  restart->has_same_physics = before.is_resolved && has_same_physics(&before, c);
  restart->has_same_dataset = before.is_resolved && shows_same_quantities(&before, c);
  free_config(&before);
  return is_clean(r);
}
