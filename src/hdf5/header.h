// What a snapshot says of itself, and whether a run can go on from it.
#ifndef FLOWINIT_HDF5_HEADER_H
#define FLOWINIT_HDF5_HEADER_H

#include "problem/output_settings.h"
#include "state/state.h"

typedef struct {
  char *config_text; // the caller frees it, whatever the result
  double time, gamma, x[2], y[2];
  int64_t step, nx, ny;
  int number;
  state_origin origin;
  unsigned fields;
  size_t value_size;
} snapshot_header;

bool read_header(const char *path, snapshot_header *, report *);

// A header's `fields` are at first only those of every flow. This adds the config's others.
bool note_carried_fields(const char *path, snapshot_header *, const problem *, report *);

// The names of the quantities that are not fields, in order, each followed by a slash; or NULL.
// The caller frees them, whatever the result.
bool read_quantity_names(const char *path, char **names, report *);

char *load_stored_config(const char *path); // a stored_config_loader

bool has_same_domain(const snapshot_header *, const problem *);
bool check_same_grid(const char *path, const snapshot_header *, const problem *, report *);
bool check_restart(const char *path, snapshot_header *, const problem *, report *);

#endif
