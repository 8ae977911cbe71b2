// Reading HDF5: a snapshot to restart from, or any file of fields to start from.
#ifndef FLOWINIT_IMPORT_H
#define FLOWINIT_IMPORT_H

#include "config/config.h"
#include "geometry/geometry.h"
#include "state/storage.h"

bool start_hdf5(void); // which otherwise starts at its first use

bool check_fields(const char *path, const config *, report *); // their names, types and shapes
bool import_fields(const char *path, const config *, const body_geometry *, storage *,
                   report *); // fills every plane

// One dataset as it is, into any plane. Returns whether the file has it.
bool import_dataset(const char *path, const char *name, int plane, storage *, report *);

#endif
