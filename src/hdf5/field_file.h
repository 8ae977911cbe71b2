// An HDF5 file of fields, open for reading: which it holds, and on what grid.
#ifndef FLOWINIT_HDF5_FIELD_FILE_H
#define FLOWINIT_HDF5_FIELD_FILE_H

#include "config/config.h"
#include "guard.h"
#include "imported_cells.h"

typedef struct {
  file_contents contents;
  subdomain whole; // only its grid's size, which is that of the datasets
  hid_t file, datasets[MAX_FIELDS];
  hdf5_guard guard;
} field_file;

// A snapshot; or for NULL, `initial.file`. Close it whatever the result.
void open_field_file(field_file *, const char *snapshot, const config *, report *);
bool close_field_file(field_file *, report *);

// Reads a block of the file's own grid, one field after another.
void read_field_block(const field_file *, block, double *values);

static inline bool has_other_size(const field_file *s, const mesh *m) {
  return s->whole.grid.nx != m->nx || s->whole.grid.ny != m->ny;
}

#endif
