// Reading HDF5: a snapshot to restart from, or any file of fields to start from.
#ifndef FLOWINIT_IMPORT_H
#define FLOWINIT_IMPORT_H

#include "fields.h"

typedef struct {
  char *config_text; // the caller frees it, whatever the result
  double time, gamma, x[2], y[2];
  int64_t step, nx, ny;
  int number;
  unsigned fields;
  size_t value_size;
} snapshot_header;

bool start_hdf5(void);

// header.c
bool read_header(const char *path, snapshot_header *, report *);
bool has_same_domain(const snapshot_header *, const config *);
bool check_restart(const char *path, const snapshot_header *, const config *, report *);

// import.c
bool check_fields(const char *path, const config *, report *); // their names, types and shapes
bool import_fields(const char *path, const config *, fields *, report *); // fills all eight planes

#endif
