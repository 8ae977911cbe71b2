#include "snapshot_fill.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "compressed_fill.h"

static bool write_all(int file, const char *data, size_t bytes, off_t offset) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t written = pwrite(file, data + done, bytes - done, offset + (off_t)done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  // Only a hint: the disk starts on this block while the next is fetched. fsync reports its errors.
  (void)sync_file_range(file, offset, (off_t)bytes, SYNC_FILE_RANGE_WRITE);
  return true;
}

// Straight to the datasets' places, which needs no HDF5 on this thread and no collective I/O.
static bool fill_plain(snapshot_values *v, report *r) {
  const snapshot *s = v->snapshot;
  const subdomain *sub = &v->subdomain;
  const int file = open(s->name.temporary, O_WRONLY | O_CLOEXEC);
  bool good = file >= 0;
  for (int n = 0; n < s->count; n++)
    for (block at = {0}; good && is_clean(r) && next_block(sub, MAX_BLOCK_CELLS, 1, &at);) {
      const size_t cell = (size_t)(sub->first_row + at.j) * (size_t)sub->grid.nx + (size_t)at.i;
      good = write_all(file, block_of_dataset(v, n, at, r), cells_in(at) * s->value_size,
                       (off_t)(s->offsets[n] + cell * s->value_size));
    }
  if (!good)
    fail_to_write(r, &s->name, strerror(errno));
  if (file >= 0 && close(file) != 0)
    fail_to_write(r, &s->name, strerror(errno));
  return is_clean(r);
}

bool fill_snapshot(snapshot_values *v, const config *c, report *r) {
  const int level = (int)c->output.compression;
  return (level > 0 ? fill_compressed(v, level, r) : fill_plain(v, r)) &&
         sync_file(&v->snapshot->name, r);
}
