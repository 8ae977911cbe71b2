// Writes a snapshot's datasets on a thread of its own, from a copy in host memory.
#ifndef FLOWINIT_HDF5_BACKGROUND_WRITE_H
#define FLOWINIT_HDF5_BACKGROUND_WRITE_H

#include <pthread.h>
#include <stdatomic.h>

#include "snapshot_fill.h"

typedef struct {
  device host;
  char *copy; // kept for the next time
  size_t copy_bytes;
  bool is_running;
  atomic_bool has_ended;
  pthread_t thread;
  // The thread alone may touch these while it runs.
  snapshot_values values;
  const config *config;
  report *outcome;
} background_write;

// Returns false, and reports nothing, if the copy would take over half of this rank's share of the
// free memory. `sharers` is the number of ranks on its node. A failure to copy goes in `outcome`.
bool start_background_write(background_write *, snapshot_values *, const config *, int sharers,
                            report *outcome);
void await_background_write(background_write *); // if one is running
void free_background_write(background_write *);

#endif
