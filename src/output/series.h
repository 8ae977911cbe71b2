// A run's series of snapshots, written now or behind the stepping, and its index. Functions that
// return bool are collective.
#ifndef FLOWINIT_OUTPUT_SERIES_H
#define FLOWINIT_OUTPUT_SERIES_H

#include "base/clock.h"
#include "base/progress.h"
#include "frame_schedule.h"
#include "hdf5/background_write.h"
#include "hdf5/header.h"
#include "index.h"
#include "lock.h"
#include "state/state.h"

typedef enum {
  SERIES_CLOSED,
  SERIES_UNTOUCHED, // a restart takes no step, so the series is only counted
  SERIES_LOCKED,    // it has the folder, but an earlier run's files may still lie there
  SERIES_READY,
  SERIES_PENDING, // a snapshot is being written, or waits for its name
  SERIES_FAILED   // the last snapshot could not be written
} series_stage;

typedef struct {
  series_stage stage;
  double earlier_bytes; // that earlier runs held in its folder once it had begun
  const config *config;
  const ranks *ranks;
  folder_lock lock; // these two on the first rank only
  snapshot_index index;
  double index_time; // when that was last published

  int next_number;
  uint64_t saved_revision; // of the state in the last snapshot, or 0
  unsigned saved_fields;
  size_t saved_value_size;
  char last_path[PATH_MAX];
  phase_cost cost; // the seconds are those that the run waited
  bool used_background;
  const frame_schedule *schedules; // for the next snapshot to store
  int schedule_count;

  snapshot snapshot; // the one under way
  report outcome;    // of writing it, apart from any failure that the run itself has met since
  background_write background;
} snapshot_series;

// The snapshot that a run started from.
typedef struct {
  char path[PATH_MAX]; // "" for a fresh run
  char note[2048];     // for the user, or ""
  snapshot_header header;
  uint64_t revision; // of the state, as it was loaded
} restart_point;

typedef enum {
  SAVE_NOW,
  SAVE_IN_BACKGROUND, // if the host has room for a copy
  SAVE_FOR_RESTART    // now, in the run's precision and with the conserved fields
} save_mode;

// For a restart that will take no step. Returns whether its folder is to be left as it is. It is
// not if it holds no snapshot of this name, or if a kill or a full disk left the newest one
// unindexed.
bool leave_series_untouched(snapshot_series *, const config *, const ranks *, const restart_point *,
                            const progress *, report *);

// Takes the run's name in its folder, which finds out whether that can be used.
bool open_series(snapshot_series *, const config *, const ranks *, report *);

// Makes way among an earlier run's files, unless it has begun already.
bool begin_series(snapshot_series *, const restart_point *, const progress *, report *);

bool save_snapshot(snapshot_series *, flow_state *, save_mode, report *);
bool poll_series(snapshot_series *, report *);  // publishes a background snapshot if it is ready
bool flush_series(snapshot_series *, report *); // waits for it, and brings the index up to date
void close_series(snapshot_series *);           // which may then be opened for another run

// Whether the last snapshot is of this revision, in the run's precision, with the conserved fields.
bool can_restart_from_last(const snapshot_series *, const flow_state *);

double snapshot_bytes(const config *);

#endif
