// The values of a snapshot's datasets, in its precision: from the flow, or from a copy on the host.
#ifndef FLOWINIT_HDF5_SNAPSHOT_VALUES_H
#define FLOWINIT_HDF5_SNAPSHOT_VALUES_H

#include "snapshot.h"
#include "state/quantities.h"

enum { MAX_BLOCK_CELLS = STAGE_BYTES / sizeof(double) };

typedef struct {
  const snapshot *snapshot;
  subdomain subdomain;
  int threads;      // that may work on them
  const char *copy; // each dataset's rows in turn, packed; or NULL, and then the rest is used
  flow_state *state;
  evaluation evaluation;
  double *evaluated; // room for a block, where the snapshot needs it
  void *converted;
} snapshot_values;

// Collective. The flow must stay as it is until they are closed, which they must be in any case.
void open_values(snapshot_values *, const snapshot *, const config *, flow_state *, report *);
void close_values(snapshot_values *);

// A block of dataset n, packed, and valid until the next call. Values that the snapshot's precision
// cannot hold are reported.
const void *block_of_dataset(snapshot_values *, int n, block, report *);

// Fills memory that can then be another's `copy`.
bool copy_values(snapshot_values *, char *copy, report *);

#endif
