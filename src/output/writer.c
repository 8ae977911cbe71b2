#include "writer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "run.h"

// The index is rewritten whole. Past this many snapshots, that waits for a second since the last
// time, or a run's cost would grow with the square of their number.
enum { EAGER_INDEX_SIZE = 100 };

static bool is_first_rank(const flowinit_run *run) { return run->ranks.rank == 0; }

double snapshot_bytes(const config *c) {
  return __builtin_popcount(c->output.fields) * field_bytes(c) +
         sizeof(double) * ((double)c->mesh.nx + c->mesh.ny) + 16384;
}

bool open_writer(flowinit_run *run) {
  writer *w = &run->writer;
  const config *c = &run->config;
  if (w->is_open)
    return true;
  // How well a snapshot compresses cannot be known beforehand.
  const double bytes = c->output.compression > 0 ? 16384 : snapshot_bytes(c);
  if (is_first_rank(run) && !lock_folder(&w->lock, c, bytes, &run->report))
    unlock_folder(&w->lock);
  return w->is_open = agree(run);
}

static void index_kept_snapshots(flowinit_run *run) {
  for (int number = 0; number <= run->restart.number; number++) {
    file_name name;
    name_file(&name, &run->config, FILE_SNAPSHOT, number, 0);
    if (access(name.final, F_OK) != 0)
      continue;
    snapshot_header h;
    report problem = {0};
    if (read_header(name.final, &h, &problem))
      add_to_index(&run->writer.index, (index_entry){h.time, number, h.fields, h.value_size},
                   &run->report);
    else
      tell(run, "left out of the index: %s", problem.message);
    free(h.config_text);
  }
}

bool claim_output(flowinit_run *run) {
  writer *w = &run->writer;
  const config *c = &run->config;
  if (w->has_claimed)
    return true;
  // A snapshot from elsewhere starts a new series here, under its own number.
  const int first = *run->restart_path ? run->restart.number : 0;
  file_name name;
  name_file(&name, c, FILE_SNAPSHOT, first, 0);
  bool continues = is_first_rank(run) && is_same_file(name.final, run->restart_path);
  share_from_first(&run->ranks, &continues, sizeof continues);
  if (is_first_rank(run)) {
    w->index.count = 0;
    if (continues)
      index_kept_snapshots(run);
    // The index goes first, so that it never lists a snapshot that has been moved.
    if (!continues || publish_index(&w->index, c, &run->report))
      set_aside_files(c, continues ? first : -1,
                      *run->restart_path ? run->restart_path : c->initial.file, &run->report);
  }
  w->count = w->index.count;
  w->next_number = first + continues;
  if (continues && !run->was_edited) {
    w->saved_step = run->restart.step;
    w->saved_fields = run->restart.fields;
    memcpy(w->last_path, name.final, sizeof w->last_path);
  }
  return w->has_claimed = agree(run);
}

static void *write_copy(void *context) {
  writer *w = context;
  fill_snapshot(&w->snapshot, w->config, &w->copy, &w->outcome);
  w->is_written = true;
  return NULL;
}

// Packs the fields into host memory, which is kept for the next time, and starts the thread.
static bool start_background_write(flowinit_run *run) {
  writer *w = &run->writer;
  fields *f = &run->fields, *copy = &w->copy;
  const size_t row = (size_t)f->subdomain.grid.nx * f->backend->value_size,
               plane = row * (size_t)f->subdomain.rows;
  const size_t bytes = plane * (size_t)__builtin_popcount(w->snapshot.fields);
  if (!copy->allocations[0]) {
    cpu_runtime.open(&copy->device, 0, 1);
    if (bytes > copy->device.free_bytes / 2 / (size_t)run->ranks.node_count)
      return false;
    size_t pitch;
    copy->allocations[0] = cpu_runtime.allocate_rows(&copy->device, bytes, 1, &pitch);
    if (!copy->allocations[0])
      return false;
  }
  copy->backend =
      f->backend->value_size == sizeof(float) ? &cpu_backend_single : &cpu_backend_double;
  copy->subdomain = f->subdomain;
  copy->subdomain.pitch = row;
  char *next = copy->allocations[0];
  for (int n = 0; n < FLOW_FIELDS; n++) {
    if (!(w->snapshot.fields >> n & 1))
      continue;
    copy->planes.field[n] = next;
    if (!f->backend->runtime->copy_rows(&f->device, next, row, f->planes.field[n],
                                        f->subdomain.pitch, row, (size_t)f->subdomain.rows))
      return false;
    next += plane;
  }
  w->config = &run->config;
  w->is_written = false;
  return w->is_writing = pthread_create(&w->thread, NULL, write_copy, w) == 0;
}

static void write_in_foreground(flowinit_run *run) {
  writer *w = &run->writer;
  const bool in_turn = run->config.output.compression > 0;
  bool good = true;
  if (in_turn)
    await_turn(&run->ranks, &good, sizeof good);
  good = good && fill_snapshot(&w->snapshot, &run->config, &run->fields, &w->outcome);
  if (in_turn)
    pass_turn(&run->ranks, &good, sizeof good);
}

// Reports in `outcome`, apart from any failure that the run itself has met since.
static bool publish_pending(flowinit_run *run, bool whole_index) {
  writer *w = &run->writer;
  const snapshot *s = &w->snapshot;
  const double start = seconds_now();
  if (w->is_writing && pthread_join(w->thread, NULL) != 0)
    fail(&w->outcome, "cannot wait for the thread that writes %s", s->name.final);
  w->is_writing = false;
  all_agree(&run->ranks, &w->outcome);
  if (w->is_pending && is_first_rank(run) && publish_file(&s->name, &w->outcome))
    add_to_index(&w->index,
                 (index_entry){s->time, s->number, s->fields, value_size_of(&run->config)},
                 &w->outcome);
  w->count = w->index.count;
  w->is_pending = false;
  if (w->index.published < w->index.count &&
      (whole_index || w->index.count <= EAGER_INDEX_SIZE || start > w->index_time + 1)) {
    report own = {0}; // the earlier snapshots are worth listing even if this one failed
    if (!publish_index(&w->index, &run->config, &own))
      fail(&w->outcome, "%s", own.message);
    w->index_time = seconds_now();
  }
  w->seconds += seconds_now() - start;
  if (all_agree(&run->ranks, &w->outcome))
    return true;
  w->has_failed = true;
  w->saved_step = UNSET;
  fail(&run->report, "%s", w->outcome.message);
  w->outcome.status = FLOWINIT_OK;
  return false;
}

bool poll_writer(flowinit_run *run) {
  writer *w = &run->writer;
  if (!w->is_pending)
    return true;
  double is_busy = w->is_writing && !w->is_written;
  share_maximum(&run->ranks, &is_busy, 1);
  return is_busy > 0 || publish_pending(run, false);
}

bool flush_writer(flowinit_run *run) { return publish_pending(run, true); }

bool save_snapshot(flowinit_run *run, save_mode mode) {
  writer *w = &run->writer;
  const config *c = &run->config;
  const unsigned wanted = c->output.fields | (mode == SAVE_FOR_RESTART ? CONSERVED_FIELDS : 0);
  if (!publish_pending(run, false))
    return false;
  if (mode == SAVE_FOR_RESTART && w->saved_step == run->step && (wanted & ~w->saved_fields) == 0)
    return true;
  w->has_failed = true; // until it is known to have worked
  if (w->next_number == MAX_SNAPSHOTS)
    return fail(&run->report, "the run is past the limit of %d snapshots", MAX_SNAPSHOTS);

  const double start = seconds_now();
  snapshot *s = &w->snapshot;
  *s = (snapshot){.time = run->time, .step = run->step, .number = w->next_number, .fields = wanted};
  name_file(&s->name, c, FILE_SNAPSHOT, s->number, 0);
  show_progress(run, "output", 0);
  derive_stale_fields(run);
  // Images come first, so that a kill never leaves a snapshot without them.
  if (!write_images(run, s->number))
    return false;
  if (is_first_rank(run))
    lay_out_snapshot(s, c, &w->outcome);
  share_from_first(&run->ranks, s->offsets, sizeof s->offsets);
  const bool may_wait =
      mode == SAVE_IN_BACKGROUND && (c->output.compression == 0 || run->ranks.count == 1);
  const bool laid_out = all_agree(&run->ranks, &w->outcome);
  if (laid_out && !(may_wait && start_background_write(run)))
    write_in_foreground(run);
  w->used_background |= w->is_writing;
  w->is_pending = true;
  w->has_failed = false;
  w->next_number++;
  w->saved_step = run->step;
  w->saved_fields = wanted;
  memcpy(w->last_path, s->name.final, sizeof w->last_path);
  w->bytes += __builtin_popcount(wanted) * field_bytes(c);
  w->seconds += seconds_now() - start;
  return poll_writer(run);
}

void close_writer(writer *w) {
  unlock_folder(&w->lock);
  free(w->index.entries);
  cpu_runtime.release(&w->copy.device, w->copy.allocations[0]);
}
