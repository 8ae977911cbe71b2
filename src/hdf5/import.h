// Reading HDF5: a snapshot to restart from, or any file of fields to start from.
#ifndef FLOWINIT_HDF5_IMPORT_H
#define FLOWINIT_HDF5_IMPORT_H

#include "config/config.h"
#include "geometry/geometry.h"
#include "state/storage.h"

bool start_hdf5(void); // which otherwise starts at its first use

// These check the datasets' names, types and shapes. A snapshot must hold a whole state on the
// config's grid. `initial.file` need not: the config learns what it lacks, and `note` says that.
bool check_fields(const char *snapshot, const config *, report *);
bool check_initial_file(config *, char *note, size_t size, report *);

// Fills every plane from a snapshot, or for NULL from `initial.file`.
bool import_fields(const char *snapshot, const config *, const body_geometry *, storage *,
                   report *);

// One dataset as it is, into any plane. Returns whether the file has it.
bool import_dataset(const char *path, const char *name, int plane, storage *, report *);

#endif
