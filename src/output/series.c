#include "series.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "aside_folders.h"
#include "earlier_runs.h"
#include "run_files.h"
#include "state/subdomain.h"

// The index is rewritten whole. Past this many snapshots, that waits for a second since the last
// time, or a run's cost would grow with the square of their number.
enum { EAGER_INDEX_SIZE = 100 };

static bool is_first_rank(const snapshot_series *series) { return series->ranks->rank == 0; }

double snapshot_bytes(const config *c) {
  return c->output.fields.count * cell_count(&c->problem.mesh) * (double)output_value_size(c) +
         sizeof(double) * ((double)c->problem.mesh.nx + c->problem.mesh.ny) + 16384;
}

bool open_series(snapshot_series *series, const config *c, const ranks *all, report *r) {
  if (series->stage > SERIES_UNTOUCHED)
    return true;
  series->config = c;
  series->ranks = all;
  // How well a snapshot compresses cannot be known beforehand.
  const double bytes = !c->output.snapshots        ? 0
                       : c->output.compression > 0 ? 16384
                                                   : snapshot_bytes(c);
  if (is_first_rank(series) && !lock_folder(&series->lock, c, bytes, r))
    unlock_folder(&series->lock);
  if (all_agree(all, r))
    series->stage = SERIES_LOCKED;
  return is_clean(r);
}

static void index_kept_snapshots(snapshot_series *series, int last, const progress *observer,
                                 report *r) {
  for (int number = 0; number <= last; number++) {
    file_name name;
    name_file(&name, &series->config->output.prefix, FILE_SNAPSHOT, number, 0);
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
      tell(observer, "left out of the index: %s", unreadable.message);
      free(others);
    }
    free(h.config_text);
  }
}

static void measure_earlier_runs(snapshot_series *series, report *r) {
  if (is_first_rank(series))
    series->earlier_bytes = bytes_set_aside(series->config, r);
  share_from_first(series->ranks, &series->earlier_bytes, sizeof series->earlier_bytes);
}

// Whether the restart snapshot is one of this series, and not one from elsewhere.
static bool is_in_series(const config *c, const restart_point *restart) {
  file_name name;
  name_file(&name, &c->output.prefix, FILE_SNAPSHOT, restart->header.number, 0);
  return is_same_file(name.final, restart->path);
}

bool leave_series_untouched(snapshot_series *series, const config *c, const ranks *all,
                            const restart_point *restart, const progress *observer, report *r) {
  if (series->stage != SERIES_CLOSED)
    return series->stage == SERIES_UNTOUCHED;
  series->config = c;
  series->ranks = all;
  bool leaves = false;
  if (is_first_rank(series)) {
    const int newest = newest_snapshot(c, r), number = restart->header.number;
    const bool is_ours = is_in_series(c, restart);
    leaves = is_ours && newest == number ? !has_lock_file(c) && is_in_published_index(c, number)
                                         : newest >= 0;
    if (leaves && is_ours)
      index_kept_snapshots(series, newest, observer, r);
    file_name name;
    name_file(&name, &c->output.prefix, FILE_SNAPSHOT, newest, 0);
    memcpy(series->last_path, name.final, sizeof series->last_path);
  }
  share_from_first(all, &leaves, sizeof leaves);
  if (leaves)
    measure_earlier_runs(series, r);
  series->stage = all_agree(all, r) && leaves ? SERIES_UNTOUCHED : SERIES_CLOSED;
  return series->stage == SERIES_UNTOUCHED;
}

bool begin_series(snapshot_series *series, const restart_point *restart, const progress *observer,
                  report *r) {
  const config *c = series->config;
  if (series->stage != SERIES_LOCKED)
    return true;
  // A snapshot from elsewhere starts a new series here, under its own number.
  const int first = *restart->path ? restart->header.number : 0;
  file_name name;
  name_file(&name, &c->output.prefix, FILE_SNAPSHOT, first, 0);
  bool continues = is_first_rank(series) && is_in_series(c, restart);
  share_from_first(series->ranks, &continues, sizeof continues);
  if (is_first_rank(series)) {
    empty_index(&series->index);
    if (continues)
      index_kept_snapshots(series, first, observer, r);
    // The index goes first, so that it never lists a snapshot that has been moved.
    if (!continues)
      make_way_for_series(c, *restart->path ? restart->path : NULL, observer, r);
    else if (publish_index(&series->index, c, r))
      supersede_later_files(c, restart->path, first, observer, r);
  }
  measure_earlier_runs(series, r);
  series->next_number = first + continues;
  if (continues) {
    series->saved_revision = restart->revision;
    series->saved_fields = restart->header.fields;
    series->saved_value_size = restart->header.value_size;
    memcpy(series->last_path, name.final, sizeof series->last_path);
  }
  if (all_agree(series->ranks, r))
    series->stage = SERIES_READY;
  return is_clean(r);
}

static void write_in_foreground(snapshot_series *series, snapshot_values *values) {
  const bool in_turn = series->config->output.compression > 0;
  bool good = true;
  if (in_turn)
    await_turn(series->ranks, &good, sizeof good);
  good = good && fill_snapshot(values, series->config, &series->outcome);
  if (in_turn)
    pass_turn(series->ranks, &good, sizeof good);
}

static bool publish_pending(snapshot_series *series, bool whole_index, report *r) {
  const snapshot *s = &series->snapshot;
  snapshot_index *index = &series->index;
  report *outcome = &series->outcome;
  const double start = seconds_now();
  await_background_write(&series->background);
  all_agree(series->ranks, outcome);
  if (series->stage == SERIES_PENDING) {
    if (is_first_rank(series) && publish_file(&s->name, outcome))
      add_snapshot_to_index(index, s, outcome);
    series->stage = SERIES_READY;
  }
  if (index->published < index->count &&
      (whole_index || index->count <= EAGER_INDEX_SIZE || start > series->index_time + 1)) {
    report own = {0}; // the earlier snapshots are worth listing even if this one failed
    if (!publish_index(index, series->config, &own))
      fail(outcome, "%s", own.message);
    series->index_time = seconds_now();
  }
  series->cost.seconds += seconds_now() - start;
  if (all_agree(series->ranks, outcome))
    return true;
  series->stage = SERIES_FAILED;
  series->saved_revision = 0;
  outcome->status = FLOWINIT_OK;
  return fail(r, "%s", outcome->message);
}

bool poll_series(snapshot_series *series, report *r) {
  if (series->stage != SERIES_PENDING)
    return true;
  double is_busy = series->background.is_running && !series->background.has_ended;
  share_maximum(series->ranks, &is_busy, 1);
  return is_busy > 0 || publish_pending(series, false, r);
}

bool flush_series(snapshot_series *series, report *r) {
  return series->stage < SERIES_READY || publish_pending(series, true, r);
}

static void start_writing(snapshot_series *series, flow_state *state, save_mode mode) {
  const config *c = series->config;
  snapshot *s = &series->snapshot;
  report *outcome = &series->outcome;
  choose_datasets(s, c, outcome);
  if (!all_agree(series->ranks, outcome))
    return;
  if (is_first_rank(series) && lay_out_snapshot(s, c, outcome))
    store_schedules(&s->name, series->schedules, series->schedule_count, outcome);
  share_from_first(series->ranks, s->offsets, (size_t)s->count * sizeof *s->offsets);
  snapshot_values values;
  open_values(&values, s, c, state, outcome);
  const bool may_wait =
      mode == SAVE_IN_BACKGROUND && (c->output.compression == 0 || series->ranks->count == 1);
  if (all_agree(series->ranks, outcome)) {
    if (may_wait &&
        start_background_write(&series->background, &values, c, series->ranks->node_count, outcome))
      series->used_background = true;
    else
      write_in_foreground(series, &values);
  }
  close_values(&values);
}

bool can_restart_from_last(const snapshot_series *series, const flow_state *state) {
  return series->saved_revision == state->revision &&
         series->saved_value_size == state->storage.backend->value_size &&
         (mask_of(&state->table, CONSERVED_VARIABLES) & ~series->saved_fields) == 0;
}

bool save_snapshot(snapshot_series *series, flow_state *state, save_mode mode, report *r) {
  const config *c = series->config;
  if (!publish_pending(series, false, r))
    return false;
  if (mode == SAVE_FOR_RESTART && can_restart_from_last(series, state))
    return true;
  series->stage = SERIES_FAILED; // until it is known to have worked
  if (series->next_number == MAX_SNAPSHOTS)
    return fail(r, "the run is past the limit of %d snapshots", MAX_SNAPSHOTS);

  const double start = seconds_now();
  snapshot *s = &series->snapshot;
  free_datasets(s);
  *s = (snapshot){.time = state->time,
                  .step = state->step,
                  .number = series->next_number,
                  .origin = state->origin,
                  .table = &state->table,
                  .edges = &state->edges,
                  .is_for_restart = mode == SAVE_FOR_RESTART};
  name_file(&s->name, &c->output.prefix, FILE_SNAPSHOT, s->number, 0);
  derive_stale_fields(state);

  start_writing(series, state, mode);
  series->stage = SERIES_PENDING;
  series->next_number++;
  series->saved_revision = state->revision;
  series->saved_fields = s->fields;
  series->saved_value_size = s->value_size;
  memcpy(series->last_path, s->name.final, sizeof series->last_path);
  series->cost.bytes += s->count * cell_count(&c->problem.mesh) * (double)s->value_size;
  series->cost.seconds += seconds_now() - start;
  return poll_series(series, r);
}

void close_series(snapshot_series *series) {
  unlock_folder(&series->lock);
  empty_index(&series->index);
  free_datasets(&series->snapshot);
  free_background_write(&series->background);
  *series = (snapshot_series){0};
}
