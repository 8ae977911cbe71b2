// A snapshot's maps. Its datasets have them, and if those are in single precision, a group has them
// again in double.
#ifndef FLOWINIT_HDF5_MAPS_H
#define FLOWINIT_HDF5_MAPS_H

#include "base/files.h"
#include "state/state.h"

// Collective. That group, into a snapshot that has been laid out.
void store_exact_maps(const file_name *, flow_state *, report *);

// A map that the snapshot lacks is as it would be before its start.
bool import_maps(const char *path, flow_state *, report *);

#endif
