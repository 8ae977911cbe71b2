// Writes a snapshot's fields on a thread of its own, from a copy in host memory.
#ifndef FLOWINIT_BACKGROUND_WRITE_H
#define FLOWINIT_BACKGROUND_WRITE_H

#include <pthread.h>
#include <stdatomic.h>

#include "snapshot.h"

typedef struct {
  storage copy; // kept for the next time
  bool is_running;
  atomic_bool has_ended;
  pthread_t thread;
  // The thread alone may touch these while it runs.
  const snapshot *snapshot;
  const config *config;
  report *outcome;
} background_write;

// Returns false, and reports nothing, if the copy would take over half of this rank's share of the
// free memory. `sharers` is the number of ranks on its node.
bool start_background_write(background_write *, const snapshot *, const config *, storage *,
                            int sharers, report *outcome);
void await_background_write(background_write *); // if one is running
void free_background_write(background_write *);

#endif
