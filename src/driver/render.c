#include "simulation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hdf5/import.h"
#include "output/earlier_runs.h"
#include "output/ffmpeg.h"

// An image or a movie.
typedef struct {
  const picture_settings *settings;
  file_kind kind;
  frame_schedule schedule; // of which an image uses only the range and the count
} drawing;

typedef struct {
  drawing *items;
  int count;
} drawing_list;

typedef struct {
  file_name name;
  snapshot_header header;
  bool is_whole; // its fields fix the state, which has been loaded
} stored_state;

// The run drew such a movie from every step, which its snapshots cannot better.
static bool was_drawn_by_run(const flowinit_run *run, const picture_settings *movie) {
  const config *original = &run->stored.original;
  file_name frame;
  name_file(&frame, &run->config.output.prefix, FILE_FRAME, 0, movie->name);
  bool was_drawn = false;
  for (int n = 0; n < original->output.movies.count; n++)
    was_drawn |= strcmp(original->output.movies.items[n].name, movie->name) == 0 &&
                 is_same_picture(&original->output.movies.items[n], movie) &&
                 access(frame.final, F_OK) == 0;
  share_from_first(&run->ranks, &was_drawn, sizeof was_drawn);
  return was_drawn;
}

static drawing_list list_drawings(flowinit_run *run, report *r) {
  const config *c = &run->config;
  const int images = c->output.images.count, count = images + c->output.movies.count;
  drawing_list list = {allocate_or_fail(r, (size_t)count, sizeof *list.items), 0};
  if (count == 0)
    refuse(r, "there is nothing to draw; add output.images or output.movies, as in -s "
              "output.images=density");
  for (int n = 0; n < count && all_agree(&run->ranks, r) && list.items; n++) {
    const picture_settings *p =
        n < images ? &c->output.images.items[n] : &c->output.movies.items[n - images];
    if (n >= images && was_drawn_by_run(run, p))
      tell(&run->progress, "keeping %s as the run drew it", p->key);
    else
      list.items[list.count++] =
          (drawing){p, n < images ? FILE_IMAGE : FILE_FRAME,
                    new_schedule(p->key, p->frames, c->problem.solver.end_time, 0)};
  }
  return list;
}

static bool load_state(flowinit_run *run, int entry, stored_state *s, report *r) {
  const config *c = &run->config;
  flow_state *state = &run->state;
  s->name = stored_snapshot(&run->stored, entry);
  const snapshot_header *h = &s->header;
  if (read_header(s->name.final, &s->header, r) && check_same_grid(s->name.final, h, c, r) &&
      note_carried_fields(s->name.final, &s->header, c, r)) {
    s->is_whole = !(mask_of(&state->table, CONSERVED_VARIABLES) & ~h->fields) ||
                  !(mask_of(&state->table, PRIMITIVE_VARIABLES) & ~h->fields);
    if (s->is_whole)
      import_fields(s->name.final, c, &state->geometry, &state->storage, r);
  }
  free(s->header.config_text);
  note_filled(state, h->time, h->step, h->origin);
  return finish_and_agree(state, r);
}

static unsigned fields_read_by(const config *c, span code) {
  unsigned fields = 0;
  for (const instruction *i = c->problem.program.code + code.first;
       i < c->problem.program.code + code.first + code.count; i++)
    fields |= i->operand >= OPERAND_FIELD ? 1U << (int)i->constant : 0;
  return fields & ~(1U << SOLID_SHARE);
}

// From a snapshot that does not fix the state: the conserved fields that the quantity reads, or
// else its own dataset, which is then drawn from the density's plane.
static bool load_part(flowinit_run *run, const stored_state *s, quantity *shown, report *r) {
  flow_state *state = &run->state;
  const unsigned read = fields_read_by(&run->config, shown->code);

  if (read & ~(s->header.fields & mask_of(&state->table, CONSERVED_VARIABLES))) {
    shown->code = run->config.output.total_code[DENSITY];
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
  while (d->settings->frames != UNSET && next_frame_time(&ahead) <= time)
    ahead.next++;
  return d->settings->frames == UNSET ? 1 : ahead.next - d->schedule.next;
}

static bool draw(flowinit_run *run, const stored_state *s, drawing *d, report *r) {
  picture_settings settings = *d->settings;
  frame_schedule *schedule = &d->schedule;
  int due = frames_due(d, run->state.time);
  if (due > 0 && !s->is_whole && !load_part(run, s, &settings.show, r))
    return false;
  if (due > 0 && schedule->next == 0 && run->ranks.rank == 0)
    supersede_pictures(&run->config, d->settings, &run->progress, r);
  for (; due > 0 && all_agree(&run->ranks, r); due--, schedule->next++)
    take_picture(&run->pictures, &run->state, &run->config, s->is_whole ? d->settings : &settings,
                 d->kind, d->kind == FILE_IMAGE ? s->header.number : schedule->next,
                 &schedule->range, &run->progress, r);
  if (!s->is_whole) // before `settings` goes
    flush_pictures(&run->pictures, &run->progress, r);
  return all_agree(&run->ranks, r);
}

static void draw_all(flowinit_run *run, drawing_list list, report *r) {
  const int count = run->stored.index.count;
  for (int entry = 0; entry < count && list.count > 0 && is_clean(r); entry++) {
    stored_state s = {0};
    if (show_progress(&run->progress, &run->ranks, "output", (double)entry / count) ==
        FLOWINIT_STOP)
      report_stop(&run->progress, r);
    else if (load_state(run, entry, &s, r))
      for (int n = 0; n < list.count && is_clean(r); n++)
        draw(run, &s, &list.items[n], r);
  }
  flush_pictures(&run->pictures, &run->progress, r);
}

static void conclude(const flowinit_run *run, const drawing *d, report *r) {
  const int count = d->schedule.next;
  report why_not = {0};
  if (d->kind == FILE_FRAME &&
      !encode_movie(&run->config, d->settings, count, &run->progress, &why_not))
    tell(&run->progress, "warning: %s", why_not.message);
  if (check_was_shown(d->settings, d->schedule.range, r))
    tell(&run->progress, "drew %d picture%s of %s in %s", count, count == 1 ? "" : "s",
         d->settings->name, run->config.output.prefix.directory);
}

bool render_simulation(flowinit_run *run) {
  report *r = &run->report;
  if (run->stored.index.count == 0)
    return refuse(r, "flowinit_render() needs a run that was made from a FLOWINIT_INDEX");
  folder_lock lock = {0};
  const drawing_list list = list_drawings(run, r);
  if (is_clean(r) && run->ranks.rank == 0)
    lock_folder(&lock, &run->config, 0, r);
  if (all_agree(&run->ranks, r) && place_simulation(run) &&
      allocate_state(&run->state, &run->config.problem, r))
    draw_all(run, list, r);
  for (int n = 0; n < list.count && is_clean(r) && run->ranks.rank == 0; n++)
    conclude(run, &list.items[n], r);
  reset_simulation(run);
  unlock_folder(&lock);
  free(list.items);
  return all_agree(&run->ranks, r);
}
