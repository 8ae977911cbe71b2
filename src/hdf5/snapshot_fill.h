// Writes a rank's rows into a snapshot that has been laid out.
#ifndef FLOWINIT_HDF5_SNAPSHOT_FILL_H
#define FLOWINIT_HDF5_SNAPSHOT_FILL_H

#include "snapshot_values.h"

// Ranks may call this together if the snapshot is not compressed, and otherwise in turn.
bool fill_snapshot(snapshot_values *, const config *, report *);

#endif
