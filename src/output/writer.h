// A run's sequence of snapshots, written now or behind the stepping. As in run.h, a function that
// takes the run is collective.
#ifndef FLOWINIT_WRITER_H
#define FLOWINIT_WRITER_H

#include <pthread.h>
#include <stdatomic.h>

#include "index.h"
#include "snapshot.h"

typedef struct {
  bool is_open, has_claimed, has_failed;
  folder_lock lock; // these two on the first rank only
  snapshot_index index;
  double index_time; // when that was last published

  int next_number, count;
  int64_t saved_step; // of the last snapshot, or UNSET if the state has changed in another way
  unsigned saved_fields;
  char last_path[PATH_MAX];
  double seconds, bytes; // that the run waited for output; that it wrote
  bool used_background;

  // The snapshot under way. While `is_writing`, the thread alone touches these.
  snapshot snapshot;
  const config *config;
  fields copy;
  report outcome;
  pthread_t thread;
  bool is_pending, is_writing;
  atomic_bool is_written;
} writer;

typedef enum {
  SAVE_NOW,
  SAVE_IN_BACKGROUND, // if the host has room for a copy
  SAVE_FOR_RESTART    // now, with the conserved fields whatever output.fields says
} save_mode;

bool open_writer(flowinit_run *);  // finds out whether the folder can be used
bool claim_output(flowinit_run *); // makes way among an earlier run's files
bool save_snapshot(flowinit_run *, save_mode);
bool poll_writer(flowinit_run *);  // publishes a background snapshot if it is ready
bool flush_writer(flowinit_run *); // waits for it, and brings the index up to date
void close_writer(writer *);

double snapshot_bytes(const config *);

// images.c
bool write_images(flowinit_run *, int number);

#endif
