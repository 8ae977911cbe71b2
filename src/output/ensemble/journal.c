// The file has the fingerprint, the thumbnails, and then the records.
#include "journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "grid/grid.h"
#include "output/history.h"

bool shows_polar(const journal *j) {
  const problem *p = j->context->problem;
  return p->stream.is_given && p->bodies.count > 0 && j->column_count > FIRST_CONSTANT;
}

binning bins_of_thumbnail(const problem *p) {
  const mesh *m = &p->mesh;
  binning bins = {
      {0, 0, m->nx, m->ny}, least_int(m->nx, THUMBNAIL_SIDE), least_int(m->ny, THUMBNAIL_SIDE)};
  for (int axis = 0; axis < 2; axis++)
    for (int end = 0; end < 2 && m->axes[axis].is_stretched; end++)
      bins.range[axis][end] = (axis ? p->grid.y : p->grid.x)[end] - centre_along(m, axis);
  return bins;
}

int values_in_record(const journal *j) {
  return j->column_count + count_history_columns(j->context);
}

size_t bytes_in_record(const journal *j) {
  return sizeof(member_record) + (size_t)values_in_record(j) * sizeof(double);
}

static size_t bytes_in_thumbnail(const journal *j) {
  const binning bins = bins_of_thumbnail(j->context->problem);
  return shows_polar(j) ? 0 : (size_t)bins.columns * (size_t)bins.rows * sizeof(double);
}

static uint64_t offset_of_thumbnail(const journal *j, int64_t member) {
  return sizeof(uint64_t) + (uint64_t)member * bytes_in_thumbnail(j);
}

static uint64_t offset_of_record(const journal *j, int64_t member) {
  return offset_of_thumbnail(j, j->members < SHEET_MEMBERS ? j->members : SHEET_MEMBERS) +
         (uint64_t)member * bytes_in_record(j);
}

static bool put(const journal *j, const void *data, size_t bytes, uint64_t offset, report *r) {
  return write_at(j->descriptor, data, bytes, offset) || fail_to(r, "write", j->name.final);
}

// Returns whether the file reaches so far.
static bool get(const journal *j, void *data, size_t bytes, uint64_t offset, report *r) {
  const ssize_t found = pread(j->descriptor, data, bytes, (off_t)offset);
  return found >= 0 ? (size_t)found == bytes : fail_to(r, "read", j->name.final);
}

bool create_journal(journal *j, uint64_t fingerprint, report *r) {
  j->name = name_file(&j->context->output->prefix, FILE_JOURNAL, 0, NULL);
  j->descriptor = open(j->name.temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  j->is_open = j->descriptor >= 0;
  return j->is_open ? put(j, &fingerprint, sizeof fingerprint, 0, r)
                    : fail_to(r, "write", j->name.final);
}

bool open_journal(journal *j, bool is_new, uint64_t fingerprint, report *r) {
  const file_prefix *prefix = &j->context->output->prefix;
  j->name = name_file(prefix, FILE_JOURNAL, 0, NULL);
  j->descriptor = open(is_new ? j->name.temporary : j->name.final, O_RDWR | O_CLOEXEC);
  j->is_open = j->descriptor >= 0;
  if (!j->is_open)
    return errno != ENOENT && fail_to(r, "open", j->name.final);
  uint64_t stored = 0;
  return (get(j, &stored, sizeof stored, 0, r) && stored == fingerprint) ||
         refuse(r,
                "the ensemble \"%s\" in %s has another config or initial.file, so its members "
                "cannot be kept; to "
                "start afresh, leave out --restart",
                prefix->name, prefix->directory);
}

bool close_journal(journal *j, report *r) {
  if (j->is_open && close(j->descriptor) != 0)
    fail_to(r, "write", j->name.final);
  j->is_open = false;
  return is_clean(r);
}

static uint64_t checksum_of(const journal *j, const member_record *record) {
  return hash_bytes(EMPTY_HASH, &record->status, bytes_in_record(j) - sizeof record->checksum);
}

bool write_member_record(const journal *j, int64_t member, member_record *record, report *r) {
  record->checksum = checksum_of(j, record);
  return put(j, record, bytes_in_record(j), offset_of_record(j, member), r);
}

bool read_member_record(const journal *j, int64_t member, member_record *record, report *r) {
  return get(j, record, bytes_in_record(j), offset_of_record(j, member), r) &&
         record->checksum == checksum_of(j, record);
}

bool erase_member_record(const journal *j, int64_t member, report *r) {
  return put(j, &(uint64_t){0}, sizeof(uint64_t), offset_of_record(j, member), r);
}

bool write_thumbnail(const journal *j, int64_t member, const double *values, report *r) {
  return put(j, values, bytes_in_thumbnail(j), offset_of_thumbnail(j, member), r);
}

bool read_thumbnail(const journal *j, int64_t member, double *values, report *r) {
  return get(j, values, bytes_in_thumbnail(j), offset_of_thumbnail(j, member), r);
}
