// Reading HDF5: a snapshot to restart from, or any file of fields to start from.
#ifndef FLOWINIT_HDF5_IMPORT_H
#define FLOWINIT_HDF5_IMPORT_H

#include "geometry/geometry.h"
#include "problem/output_settings.h"
#include "state/edges.h"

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

// One dataset as it is, into any plane. Returns whether the file has it.
bool import_dataset(const char *path, const char *name, int plane, storage *, report *);

#endif
