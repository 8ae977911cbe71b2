// The initial state of the sides that hold it, as the datasets /initial_edges/SIDE of a snapshot.
#ifndef FLOWINIT_HDF5_STORED_EDGES_H
#define FLOWINIT_HDF5_STORED_EDGES_H

#include "guard.h"
#include "state/edges.h"

void write_edges(hid_t file, const initial_edges *);

// Into the host's copy. A side that the snapshot lacks stays as it is.
bool read_edges(const char *path, initial_edges *, report *);

#endif
