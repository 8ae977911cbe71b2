// Writes a rank's rows into a snapshot that has been laid out.
#include "snapshot_fill.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool write_all(int file, const char *data, size_t bytes, off_t offset) {
  if (!write_at(file, data, bytes, (uint64_t)offset))
    return false;
  // Only a hint: the disk starts on this block while the next is fetched. fsync reports its errors.
  (void)sync_file_range(file, offset, (off_t)bytes, SYNC_FILE_RANGE_WRITE);
  return true;
}

// Straight to the datasets' places, which needs no HDF5 on this thread and no collective I/O.
static bool fill_plain(snapshot_values *v, report *r) {
  const snapshot *s = v->snapshot;
  const patch *local = &v->patch;
  const int file = open(s->name.temporary, O_WRONLY | O_CLOEXEC);
  bool good = file >= 0;
  for (int n = 0; n < s->count; n++)
    for (block at = {0}; good && is_clean(r) && next_block(local, MAX_BLOCK_CELLS, 1, &at);) {
      const size_t cell = (size_t)(local->first_row + at.j) * (size_t)local->grid.nx + (size_t)at.i;
      good = write_all(file, block_of_dataset(v, n, at, r), cells_in(at) * s->value_size,
                       (off_t)(s->offsets[n] + cell * s->value_size));
    }
  if (!good)
    fail_to_write(r, &s->name, strerror(errno));
  if (file >= 0 && close(file) != 0)
    fail_to_write(r, &s->name, strerror(errno));
  return is_clean(r);
}

bool fill_snapshot(snapshot_values *v, report *r) {
  const int level = (int)v->snapshot->output->compression;
  return (level > 0 ? fill_compressed(v, level, r) : fill_plain(v, r)) &&
         sync_file(&v->snapshot->name, r);
}

static void *write_copy(void *given) {
  background_write *w = given;
  fill_snapshot(&w->values, w->outcome);
  w->has_ended = true;
  return NULL;
}

static bool make_room(background_write *w, size_t bytes, int sharers) {
  if (bytes <= w->copy_bytes)
    return true;
  free_background_write(w);
  if (cpu_backend.open(&w->host, 0, 1) && bytes <= w->host.free_bytes / 2 / (size_t)sharers)
    w->copy = cpu_backend.allocate_rows(&w->host, bytes, 1, &w->copy_bytes);
  w->copy_bytes = w->copy ? bytes : 0;
  return w->copy != NULL;
}

bool start_background_write(background_write *w, snapshot_values *values, int sharers,
                            report *outcome) {
  const snapshot *s = values->snapshot;
  const patch *local = &values->patch;
  const size_t plane = (size_t)local->grid.nx * (size_t)local->rows * s->value_size;
  if (!make_room(w, plane * (size_t)s->count, sharers) || !copy_values(values, w->copy, outcome))
    return false;
  w->values = (snapshot_values){s, *local, values->threads, w->copy};
  w->outcome = outcome;
  w->has_ended = false;
  return w->is_running = pthread_create(&w->thread, NULL, write_copy, w) == 0;
}

void await_background_write(background_write *w) {
  if (w->is_running && pthread_join(w->thread, NULL) != 0)
    fail(w->outcome, "cannot wait for the thread that writes %s", w->values.snapshot->name.final);
  w->is_running = false;
}

void free_background_write(background_write *w) {
  cpu_backend.release(&w->host, w->copy);
  w->copy = NULL;
  w->copy_bytes = 0;
}
