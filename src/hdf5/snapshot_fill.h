// Filling a snapshot's datasets.
#ifndef FLOWINIT_HDF5_SNAPSHOT_FILL_H
#define FLOWINIT_HDF5_SNAPSHOT_FILL_H

#include <pthread.h>
#include <stdatomic.h>

#include "snapshot.h"
#include "state/quantities.h"

// snapshot_values.c
enum { MAX_BLOCK_CELLS = STAGING_BYTES / sizeof(double) };

typedef struct {
  const snapshot *snapshot;
  patch patch;
  int threads;      // that may work on them
  const char *copy; // each dataset's rows in turn, packed; or NULL, and then the rest is used
  flow_state *state;
  evaluation evaluation;
  double *evaluated; // room for a block, where the snapshot needs it
  void *converted;
} snapshot_values;

// Collective. The flow must stay as it is until they are closed, which they must be in any case.
void open_values(snapshot_values *, const snapshot *, flow_state *, report *);
void close_values(snapshot_values *);

// A block of dataset n, packed, and valid until the next call. Values that the snapshot's precision
// cannot hold are reported.
const void *block_of_dataset(snapshot_values *, int n, block, report *);

// Fills memory that can then be another's `copy`.
bool copy_values(snapshot_values *, char *copy, report *);

// snapshot_fill.c

// Ranks may call this together if the snapshot is not compressed, and otherwise in turn.
bool fill_snapshot(snapshot_values *, report *);

// compressed_fill.c

// One rank at a time. The bytes do not depend on the number of threads.
bool fill_compressed(snapshot_values *, int level, report *);

// Writes a snapshot's datasets on a thread of its own, from a copy in host memory.

typedef struct {
  device host;
  char *copy; // kept for the next time
  size_t copy_bytes;
  bool is_running;
  atomic_bool has_ended;
  pthread_t thread;
  // The thread alone may touch these while it runs.
  snapshot_values values;
  report *outcome;
} background_write;

// Returns false, and reports nothing, if the copy would take over half of this rank's share of the
// free memory. `sharers` is the number of ranks on its node. A failure to copy goes in `outcome`.
bool start_background_write(background_write *, snapshot_values *, int sharers, report *outcome);
void await_background_write(background_write *); // if one is running
void free_background_write(background_write *);

#endif
