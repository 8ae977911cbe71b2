// Drawing images and movies from the snapshots that an earlier run left.
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hdf5/sets/maps.h"
#include "simulation.h"
#include "state/maps/maps.h"
#include "state/margins/margins.h"

static file_name stored_snapshot(const stored_run *stored, int entry) {
  return name_file(&(file_prefix){stored->folder, stored->name}, FILE_SNAPSHOT,
                   stored->index.entries[entry].number, NULL);
}

static bool list_snapshots(stored_run *stored, const char *index_path, report *r) {
  char path[PATH_MAX];
  if (!expand_home(index_path, path, r))
    return false;
  const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
             *extension = strrchr(file, '.');
  if (!extension || strcmp(extension, ".xmf2") != 0)
    return refuse(r, "%s is no index: give the run's NAME.xmf2", path);
  if (read_index(path, &stored->index, r) && stored->index.count == 0)
    refuse(r, "%s lists no snapshot", path);
  snprintf(stored->name, sizeof stored->name, "%.*s", (int)(extension - file), file);
  snprintf(stored->folder, sizeof stored->folder, "%s", dirname(path));
  return is_clean(r);
}

bool read_stored_run(simulation *sim, const char *index_path, const flowinit_source *sources,
                     size_t count) {
  stored_run *stored = &sim->stored;
  config *c = &sim->config;
  report *r = &sim->report;
  snapshot_header last = {0};
  config given;
  if (read_output_names(&given, sources, count, r) && list_snapshots(stored, index_path, r) &&
      read_header(stored_snapshot(stored, stored->index.count - 1).final, &last, r) &&
      read_config(&stored->original, last.config_text, NULL, 0, r) &&
      read_config(c, last.config_text, sources, count, r)) {
    c->problem.is_under_way = true;
    c->output.prefix.name = given.output.prefix.name ? c->output.prefix.name : stored->name;
    c->output.prefix.directory =
        given.output.prefix.directory ? c->output.prefix.directory : stored->folder;
  }
  free_config(&given);
  free(last.config_text);
  return is_clean(r);
}

// An image or a movie.
typedef struct {
  const picture_settings *settings;
  file_kind kind;
  frame_schedule schedule; // of which an image uses only the range and the count
} drawing;

typedef LIST_OF(drawing) drawing_list;

typedef struct {
  file_name name;
  snapshot_header header;
  bool is_whole; // its fields fix the state, which has been loaded
} stored_state;

// The run drew such a movie from every step, which its snapshots cannot better.
static bool was_drawn_by_run(const simulation *sim, const picture_settings *movie) {
  const config *original = &sim->stored.original;
  const file_name frame = name_file(&sim->config.output.prefix, FILE_FRAME, 0, movie->name);
  bool was_drawn = false;
  for (int n = 0; n < original->output.movies.count; n++)
    was_drawn |= strcmp(original->output.movies.items[n].name, movie->name) == 0 &&
                 is_same_picture(&original->output.movies.items[n], movie) &&
                 access(frame.final, F_OK) == 0;
  return holds_on_first_rank(&sim->ranks, was_drawn);
}

static drawing_list list_drawings(simulation *sim, report *r) {
  const config *c = &sim->config;
  const int images = c->output.images.count, count = images + c->output.movies.count;
  drawing_list list = {allocate_or_fail(r, (size_t)count, sizeof *list.items), 0};
  if (count == 0)
    refuse(r, "there is nothing to draw; add output.images or output.movies, as in -s "
              "output.images=density");
  for (int n = 0; n < count && all_agree(&sim->ranks, r) && list.items; n++) {
    const picture_settings *p =
        n < images ? &c->output.images.items[n] : &c->output.movies.items[n - images];
    if (n >= images && was_drawn_by_run(sim, p))
      tell(&sim->progress, "keeping %s as the run drew it", p->key);
    else
      list.items[list.count++] =
          (drawing){p, n < images ? FILE_IMAGE : FILE_FRAME,
                    new_schedule(p->key, p->frames, c->problem.solver.end_time, 0)};
  }
  return list;
}

static bool load_state(simulation *sim, int entry, stored_state *s, report *r) {
  const problem *p = &sim->config.problem;
  flow_state *state = &sim->state;
  s->name = stored_snapshot(&sim->stored, entry);
  const snapshot_header *h = &s->header;
  if (read_header(s->name.final, &s->header, r) && check_same_grid(s->name.final, h, p, r) &&
      note_scalar_fields(s->name.final, &s->header, p, r)) {
    s->is_whole = !(mask_of(&state->table, CONSERVED_VARIABLES) & ~h->fields) ||
                  !(mask_of(&state->table, PRIMITIVE_VARIABLES) & ~h->fields);
    if (s->is_whole)
      import_fields(s->name.final, p, &state->geometry, &state->storage, r);
  }
  free(s->header.config_text);
  note_filled(state, h->time, h->step, h->origin);
  if (is_clean(r) && import_maps(s->name.final, state, r))
    keep_maps(state);
  // A derivative in a cut cell may read them.
  return finish_and_agree(state, r) &&
         (p->bodies.count == 0 || !s->is_whole || renew_margins(state, r));
}

static unsigned fields_read_by(const problem *p, span code) {
  unsigned fields = 0;
  for (const instruction *i = p->program.code + code.first;
       i < p->program.code + code.first + code.count; i++)
    fields |= i->operand >= OPERAND_FIELD && i->operand != OPERAND_MAP ? 1U << (int)i->constant : 0;
  return fields & ~(1U << SOLID_SHARE);
}

// From a snapshot that does not fix the state: the conserved fields that the quantity reads, or
// else its own dataset, which is then drawn from the density's plane.
static bool load_part(simulation *sim, const stored_state *s, quantity *shown, report *r) {
  flow_state *state = &sim->state;
  const unsigned read = fields_read_by(&sim->config.problem, shown->code);

  if (read & ~(s->header.fields & mask_of(&state->table, CONSERVED_VARIABLES))) {
    shown->code = sim->config.output.total_code[DENSITY];
    if (!import_dataset(s->name.final, shown->name, DENSITY, &state->storage, r))
      refuse(r,
             "%s holds neither %s nor the conserved fields that it is made of; see output.fields",
             s->name.final, shown->name);
  } else {
    for (int n = 0; n < state->table.count; n++)
      if (read >> n & 1)
        import_dataset(s->name.final, state->table.fields[n].name, n, &state->storage, r);
  }
  return finish_and_agree(state, r);
}

// An image, and a movie that does not give `frames`, take every snapshot once.
static int frames_due(const drawing *d, double time) {
  frame_schedule ahead = d->schedule;
  while (d->settings->frames != UNSET && is_frame_due(&ahead, time))
    ahead.next++;
  return d->settings->frames == UNSET ? 1 : ahead.next - d->schedule.next;
}

static bool draw(simulation *sim, const stored_state *s, drawing *d, report *r) {
  picture_settings settings = *d->settings;
  frame_schedule *schedule = &d->schedule;
  int due = frames_due(d, sim->state.time);
  if (due > 0 && !s->is_whole && !load_part(sim, s, &settings.show, r))
    return false;
  if (due > 0 && schedule->next == 0 && sim->ranks.rank == 0)
    supersede_pictures(&sim->scene.context, d->settings, r);
  for (; due > 0 && all_agree(&sim->ranks, r); due--, schedule->next++)
    take_picture(&sim->scene.pictures, &sim->state, s->is_whole ? d->settings : &settings, d->kind,
                 d->kind == FILE_IMAGE ? s->header.number : schedule->next, &schedule->range, r);
  if (!s->is_whole) // before `settings` goes
    flush_pictures(&sim->scene.pictures, r);
  return all_agree(&sim->ranks, r);
}

static void draw_all(simulation *sim, drawing_list list, report *r) {
  const int count = sim->stored.index.count;
  for (int entry = 0; entry < count && list.count > 0 && is_clean(r); entry++) {
    stored_state s = {0};
    if (show_progress(&sim->progress, &sim->ranks, "output", (double)entry / count) ==
        FLOWINIT_STOP)
      report_stop(&sim->progress, r);
    else if (load_state(sim, entry, &s, r))
      for (int n = 0; n < list.count && is_clean(r); n++)
        draw(sim, &s, &list.items[n], r);
  }
  flush_pictures(&sim->scene.pictures, r);
}

static void conclude(const simulation *sim, const drawing *d, report *r) {
  const int count = d->schedule.next;
  report why_not = {0};
  if (d->kind == FILE_FRAME && !encode_movie(&sim->scene.context, d->settings, count, &why_not))
    tell(&sim->progress, "warning: %s", why_not.message);
  if (check_was_shown(d->settings, d->schedule.range, r))
    tell(&sim->progress, "drew %d picture%s of %s in %s", count, plural(count), d->settings->name,
         sim->config.output.prefix.directory);
}

bool render_simulation(simulation *sim) {
  report *r = &sim->report;
  if (sim->stored.index.count == 0)
    return refuse(r, "flowinit_render() needs a run that was made from a FLOWINIT_INDEX");
  folder_lock lock = {0};
  const drawing_list list = list_drawings(sim, r);
  if (is_clean(r) && sim->ranks.rank == 0)
    lock_folder(&lock, &sim->config.output.prefix, 0, r);
  if (all_agree(&sim->ranks, r) && place_simulation(sim) &&
      allocate_state(&sim->state, &sim->config.problem, r) &&
      open_maps(&sim->state, &sim->config.output, r))
    draw_all(sim, list, r);
  for (int n = 0; n < list.count && is_clean(r) && sim->ranks.rank == 0; n++)
    conclude(sim, &list.items[n], r);
  reset_simulation(sim);
  unlock_folder(&lock);
  free(list.items);
  return all_agree(&sim->ranks, r);
}
