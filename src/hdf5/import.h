// Reading HDF5: a snapshot to restart from, or any file of fields to start from.
#ifndef FLOWINIT_HDF5_IMPORT_H
#define FLOWINIT_HDF5_IMPORT_H

#include "geometry/geometry.h"
#include "problem/output_settings.h"
#include "state/state.h"

// header.c
typedef struct {
  char *config_text; // the caller frees it, whatever the result
  double time, gamma, x[2], y[2];
  int64_t step, nx, ny;
  int number;
  state_origin origin;
  bool is_mostly_fast;
  double source_speed;
  unsigned fields;
  size_t value_size;
} snapshot_header;

bool read_header(const char *path, snapshot_header *, report *);

// A header's `fields` are at first only those of every flow. This adds the config's others.
bool note_scalar_fields(const char *path, snapshot_header *, const problem *, report *);

// The names of the quantities that are not fields, in order, each followed by a slash; or NULL.
// The caller frees them, whatever the result.
bool read_quantity_names(const char *path, char **names, report *);

char *load_stored_config(const char *path); // a stored_config_loader

bool has_same_domain(const snapshot_header *, const problem *);
bool check_same_grid(const char *path, const snapshot_header *, const problem *, report *);
bool check_restart(const char *path, snapshot_header *, const problem *, report *);

// import.c
bool start_hdf5(void); // which otherwise starts at its first use

// Checks the datasets' names, types and shapes. `initial.file` need not hold a whole state: the
// problem learns what it lacks, and `note` says that.
bool check_initial_file(problem *, char *note, size_t size, report *);

// Fills every plane from a snapshot, or for NULL from `initial.file`.
bool import_fields(const char *snapshot, const problem *, const body_geometry *, storage *,
                   report *);

// The initial state of the sides that hold it, into the host's copy. A side that the snapshot lacks
// stays as it is.
bool read_edges(const char *path, initial_edges *, report *);

// margins.c. Collective. Those of a run with other sides are left to start anew.
bool import_margins(const char *path, flow_state *, report *);

// For the problem that the snapshot stores. They are left empty if it has none.
bool read_margins(const char *path, const problem *, margin_values *, report *);

// pieces.c. If a snapshot's release cut the bodies otherwise, this returns true and sets the totals
// that it had.
bool read_earlier_totals(const char *path, const problem *, double totals[STATE_SIZE], report *);

// One dataset as it is, into any plane. Returns whether the file has it.
bool import_dataset(const char *path, const char *name, int plane, storage *, report *);

#endif
