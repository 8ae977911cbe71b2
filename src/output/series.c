// A run's series of snapshots, written now or behind the stepping, and its index.
// Functions that return bool are collective.
#include "series.h"

#include "hdf5/sets/maps.h"

#include "state/pieces/split_pieces.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "problem/axes.h"
#include "state/context.h"

// The index is rewritten whole. Past this many snapshots, that waits for a second since the last
// time, or a run's cost would grow with the square of their number.
enum { EAGER_INDEX_SIZE = 100 };

// The first rank alone does.
static bool holds_folder(const snapshot_series *series) {
  return series->context->ranks->rank == 0;
}

double snapshot_bytes(const output_context *c) {
  const unsigned sure =
      (may_spare_margins(c->problem, 0) ? 0U : 1) | (may_spare_margins(c->problem, 1) ? 0U : 2);
  const mesh *domain = &c->problem->mesh, whole = mesh_with_margins(*domain, sure);
  const int conserved_fields = count_of_fields(c->problem) / 2;
  return (c->output->fields.count * cell_count(domain) +
          conserved_fields * (cell_count(&whole) - cell_count(domain))) *
             (double)output_value_size(c->output) +
         sizeof(double) * ((double)c->problem->mesh.nx + c->problem->mesh.ny) + 16384;
}

bool open_series(snapshot_series *series, report *r) {
  if (series->status > SERIES_UNTOUCHED)
    return true;
  const output_context *c = series->context;
  // How well a snapshot compresses cannot be known beforehand.
  const double bytes = !c->output->snapshots        ? 0
                       : c->output->compression > 0 ? 16384
                                                    : snapshot_bytes(c);
  if (holds_folder(series) && !lock_folder(&series->lock, &c->output->prefix, bytes, r))
    unlock_folder(&series->lock);
  if (all_agree(c->ranks, r))
    series->status = SERIES_LOCKED;
  return is_clean(r);
}

static void index_kept_snapshots(snapshot_series *series, int last, report *r) {
  for (int number = 0; number <= last; number++) {
    const file_name name = name_file(&series->context->output->prefix, FILE_SNAPSHOT, number, NULL);
    if (access(name.final, F_OK) != 0)
      continue;
    snapshot_header h;
    report unreadable = {0};
    char *others = NULL;
    if (read_header(name.final, &h, &unreadable) &&
        read_quantity_names(name.final, &others, &unreadable)) {
      add_to_index(&series->index, (index_entry){h.time, number, h.fields, h.value_size, others},
                   r);
    } else {
      tell(series->context->progress, "left out of the index: %s", unreadable.message);
      free(others);
    }
    free(h.config_text);
  }
}

static void measure_earlier_runs(snapshot_series *series, report *r) {
  if (holds_folder(series))
    series->earlier_bytes = bytes_set_aside(&series->context->output->prefix, r);
  share_from_first(series->context->ranks, &series->earlier_bytes, sizeof series->earlier_bytes);
}

// Whether the restart snapshot is one of this series, and not one from elsewhere.
static bool is_in_series(const output_context *c, const restart_point *restart) {
  const file_name name = name_file(&c->output->prefix, FILE_SNAPSHOT, restart->header.number, NULL);
  return is_same_file(name.final, restart->path);
}

bool leave_series_untouched(snapshot_series *series, const restart_point *restart, report *r) {
  if (series->status != SERIES_CLOSED)
    return series->status == SERIES_UNTOUCHED;
  const output_context *c = series->context;
  bool leaves = false;
  if (holds_folder(series)) {
    const int newest = newest_snapshot(&c->output->prefix, r), number = restart->header.number;
    const bool is_ours = is_in_series(c, restart);
    leaves = is_ours && newest == number
                 ? !has_lock_file(&c->output->prefix) && is_in_published_index(c, number)
                 : newest >= 0;
    if (leaves && is_ours)
      index_kept_snapshots(series, newest, r);
    const file_name name = name_file(&c->output->prefix, FILE_SNAPSHOT, newest, NULL);
    memcpy(series->last_path, name.final, sizeof series->last_path);
  }
  share_from_first(c->ranks, &leaves, sizeof leaves);
  if (leaves)
    measure_earlier_runs(series, r);
  series->status = all_agree(c->ranks, r) && leaves ? SERIES_UNTOUCHED : SERIES_CLOSED;
  return series->status == SERIES_UNTOUCHED;
}

bool begin_series(snapshot_series *series, const restart_point *restart, report *r) {
  const output_context *c = series->context;
  if (series->status != SERIES_LOCKED)
    return true;
  // A snapshot from elsewhere starts a new series here, under its own number.
  const int first = *restart->path ? restart->header.number : 0;
  const file_name name = name_file(&c->output->prefix, FILE_SNAPSHOT, first, NULL);
  const bool continues =
      holds_on_first_rank(c->ranks, holds_folder(series) && is_in_series(c, restart));
  if (holds_folder(series)) {
    empty_index(&series->index);
    if (continues)
      index_kept_snapshots(series, first, r);
    // The index goes first, so that it never lists a snapshot that has been moved.
    if (!continues)
      make_way_for_series(c, *restart->path ? restart->path : NULL, r);
    else if (publish_index(&series->index, c, r))
      supersede_later_files(c, (kept_past){first, restart->path}, r);
  }
  measure_earlier_runs(series, r);
  series->next_number = first + continues;
  if (continues) {
    series->saved_revision = restart->revision;
    series->saved_fields = restart->header.fields;
    series->saved_value_size = restart->header.value_size;
    memcpy(series->last_path, name.final, sizeof series->last_path);
  }
  if (all_agree(c->ranks, r))
    series->status = SERIES_READY;
  return is_clean(r);
}

static void write_in_foreground(snapshot_series *series, snapshot_values *values) {
  const bool in_turn = series->context->output->compression > 0;
  bool good = true;
  if (in_turn)
    await_turn(series->context->ranks, &good, sizeof good);
  good = good && fill_snapshot(values, &series->outcome);
  if (in_turn)
    pass_turn(series->context->ranks, &good, sizeof good);
}

static bool publish_pending(snapshot_series *series, bool whole_index, report *r) {
  const snapshot *s = &series->snapshot;
  snapshot_index *index = &series->index;
  report *outcome = &series->outcome;
  const double start = seconds_now();
  await_background_write(&series->background);
  all_agree(series->context->ranks, outcome);
  if (series->status == SERIES_PENDING) {
    if (holds_folder(series) && publish_file(&s->name, outcome))
      add_snapshot_to_index(index, s, outcome);
    series->status = SERIES_READY;
  }
  if (index->published < index->count &&
      (whole_index || index->count <= EAGER_INDEX_SIZE || start > series->index_time + 1)) {
    report own = {0}; // the earlier snapshots are worth listing even if this one failed
    if (!publish_index(index, series->context, &own))
      fail(outcome, "%s", own.message);
    series->index_time = seconds_now();
  }
  series->cost.seconds += seconds_now() - start;
  if (all_agree(series->context->ranks, outcome))
    return true;
  series->status = SERIES_FAILED;
  series->saved_revision = 0;
  outcome->status = FLOWINIT_OK;
  return fail(r, "%s", outcome->message);
}

bool poll_series(snapshot_series *series, report *r) {
  if (series->status != SERIES_PENDING)
    return true;
  const bool is_busy = series->background.is_running && !series->background.has_ended;
  return holds_on_any_rank(series->context->ranks, is_busy) || publish_pending(series, false, r);
}

bool flush_series(snapshot_series *series, report *r) {
  return series->status < SERIES_READY || publish_pending(series, true, r);
}

int count_of_schedules(const output_settings *output) {
  return output->movies.count + output->lines.count;
}

bool begin_schedules(snapshot_series *series, const restart_point *restart, double time,
                     report *r) {
  const output_context *c = series->context;
  if (series->schedules)
    return true;
  const double end = c->problem->solver.end_time;
  frame_schedule *all = allocate_or_fail(r, (size_t)count_of_schedules(c->output), sizeof *all);
  int count = 0;
  for (int n = 0; all && n < c->output->movies.count; n++)
    all[count++] =
        new_schedule(c->output->movies.items[n].key, c->output->movies.items[n].frames, end, time);
  for (int n = 0; all && n < c->output->lines.count; n++)
    all[count++] =
        new_schedule(c->output->lines.items[n].key, c->output->lines.items[n].frames, end, time);
  for (int n = 0; n < count && *restart->path; n++)
    load_schedule(restart->path, &all[n], r);
  if (all_agree(c->ranks, r))
    series->schedules = all;
  else
    free(all);
  return is_clean(r);
}

bool rewind_series(snapshot_series *series, double time, int snapshots,
                   const frame_schedule *schedules, report *r) {
  const output_context *c = series->context;
  snapshot_index *index = &series->index;
  if (!flush_series(series, r))
    return false;
  bool has_later_files = false;
  for (int n = 0; series->schedules && n < count_of_schedules(c->output); n++) {
    frame_schedule *own = &series->schedules[n];
    const frame_schedule then =
        schedules ? schedules[n] : new_schedule(own->key, own->frames, own->end_time, time);
    has_later_files |= n < c->output->movies.count && own->next > then.next + !schedules;
    *own = then;
  }
  for (; index->count > 0; index->count--) {
    const index_entry *last = &index->entries[index->count - 1];
    if (last->time <= time && last->number < snapshots)
      break;
    free(last->quantities);
    series->next_number = last->number;
    has_later_files = true;
  }
  share_from_first(c->ranks, &series->next_number, sizeof series->next_number);
  if (has_later_files && holds_folder(series) &&
      (index->published == 0 || publish_index(index, c, r)))
    supersede_later_files(c, (kept_past){series->next_number - 1, NULL, series->schedules}, r);
  if (!holds_on_first_rank(c->ranks, has_later_files))
    return is_clean(r);
  const file_name last =
      name_file(&c->output->prefix, FILE_SNAPSHOT, series->next_number - 1, NULL);
  snprintf(series->last_path, sizeof series->last_path, "%s",
           series->next_number > 0 ? last.final : "");
  measure_earlier_runs(series, r);
  return all_agree(c->ranks, r);
}

static void start_writing(snapshot_series *series, flow_state *state, save_mode mode) {
  const output_context *c = series->context;
  snapshot *s = &series->snapshot;
  report *outcome = &series->outcome;
  choose_datasets(s, outcome);
  if (!all_agree(c->ranks, outcome))
    return;
  if (s->pieces)
    gather_pieces(&state->storage, &state->geometry, c->ranks, s->pieces, outcome);
  gather_margins(state, &s->margins);
  if (holds_folder(series) && lay_out_snapshot(s, outcome))
    store_schedules(&s->name, series->schedules,
                    series->schedules ? count_of_schedules(c->output) : 0, outcome);
  if (holds_folder(series) && is_clean(outcome) && c->problem->solver.is_steady)
    store_numbers(&s->name, SETTLING_KEY, (const double *)series->settling, SETTLING_VALUES,
                  outcome);
  if (s->value_size < sizeof(double))
    store_exact_maps(&s->name, state, outcome);
  share_from_first(c->ranks, s->offsets, (size_t)s->count * sizeof *s->offsets);
  snapshot_values values;
  open_values(&values, s, state, outcome);
  const bool may_wait =
      mode == SAVE_IN_BACKGROUND && (c->output->compression == 0 || c->ranks->count == 1);
  if (all_agree(c->ranks, outcome)) {
    if (may_wait &&
        start_background_write(&series->background, &values, c->ranks->node_count, outcome))
      series->used_background = true;
    else
      write_in_foreground(series, &values);
  }
  close_values(&values);
}

bool can_restart_from_last(const snapshot_series *series, const flow_state *state) {
  return series->saved_revision == state->revision &&
         series->saved_value_size == state->storage.value_size &&
         (mask_of(&state->table, CONSERVED_VARIABLES) & ~series->saved_fields) == 0;
}

bool save_snapshot(snapshot_series *series, flow_state *state, save_mode mode, report *r) {
  const output_context *c = series->context;
  if (!publish_pending(series, false, r))
    return false;
  if (mode == SAVE_FOR_RESTART && can_restart_from_last(series, state))
    return true;
  series->status = SERIES_FAILED; // until it is known to have worked
  if (series->next_number == MAX_SNAPSHOTS)
    return fail(r, "the run is past the limit of %d snapshots", MAX_SNAPSHOTS);

  const double start = seconds_now();
  snapshot *s = &series->snapshot;
  free_datasets(s);
  *s = (snapshot){.name = name_file(&c->output->prefix, FILE_SNAPSHOT, series->next_number, NULL),
                  .problem = c->problem,
                  .output = c->output,
                  .config_text = c->config_text,
                  .time = state->time,
                  .step = state->step,
                  .number = series->next_number,
                  .origin = state->origin,
                  .is_mostly_fast = state->is_mostly_fast,
                  .source_speed = state->source_speed,
                  .table = &state->table,
                  .edges = &state->edges,
                  .grid = &state->geometry.grid,
                  .stepped_margins = has_own_margins(state) ? state->stepped_margins : 0,
                  .is_for_restart = mode == SAVE_FOR_RESTART};
  derive_stale_fields(state);

  start_writing(series, state, mode);
  series->status = SERIES_PENDING;
  series->next_number++;
  series->saved_revision = state->revision;
  series->saved_fields = s->fields;
  series->saved_value_size = s->value_size;
  memcpy(series->last_path, s->name.final, sizeof series->last_path);
  series->cost.bytes += s->count * cell_count(&c->problem->mesh) * (double)s->value_size;
  series->cost.seconds += seconds_now() - start;
  return poll_series(series, r);
}

void close_series(snapshot_series *series) {
  unlock_folder(&series->lock);
  empty_index(&series->index);
  free_datasets(&series->snapshot);
  free_background_write(&series->background);
  free(series->schedules);
  *series = (snapshot_series){series->context};
}
