// A simulation's snapshots, and their index.
#ifndef FLOWINIT_OUTPUT_SERIES_H
#define FLOWINIT_OUTPUT_SERIES_H

#include "base/clock.h"
#include "folder.h"
#include "hdf5/frame_schedule.h"
#include "hdf5/import.h"
#include "hdf5/snapshot.h"
#include "hdf5/snapshot_fill.h"
#include "solver/steady/steady.h"
#include "state/state.h"

// index.c
typedef struct {
  double time;
  int number;
  unsigned fields;
  size_t value_size;
  char *quantities; // the names of its other datasets, in order, each followed by a slash
} index_entry;

typedef struct {
  index_entry *entries;
  int count, capacity;
  int published; // how many of them the file lists
} snapshot_index;

bool add_to_index(snapshot_index *, index_entry, report *); // which then owns `quantities`
bool add_snapshot_to_index(snapshot_index *, const snapshot *, report *);
void empty_index(snapshot_index *);
bool is_in_published_index(const output_context *, int number);

// The numbers of the snapshots that an index file lists, as entries with nothing else set.
bool read_index(const char *path, snapshot_index *, report *);

bool publish_index(snapshot_index *, const output_context *, report *);

// series.c
typedef enum {
  SERIES_CLOSED,
  SERIES_UNTOUCHED, // a restart takes no step, so the series is only counted
  SERIES_LOCKED,    // it has the folder, but an earlier run's files may still lie there
  SERIES_READY,
  SERIES_PENDING, // a snapshot is being written, or waits for its name
  SERIES_FAILED   // the last snapshot could not be written
} series_status;

typedef struct {
  const output_context *context;
  series_status status;
  double earlier_bytes; // that earlier runs held in its folder once it had begun
  folder_lock lock;     // these two on the first rank only
  snapshot_index index;
  double index_time; // when that was last published

  int next_number;
  uint64_t saved_revision; // of the state in the last snapshot, or 0
  unsigned saved_fields;
  size_t saved_value_size;
  char last_path[PATH_MAX];
  phase_cost cost; // the seconds are those that the run waited
  bool used_background;
  frame_schedule *schedules; // of the movies and then of the lines, once they have begun
  const settling *settling;  // which a steady run's snapshots store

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
  bool has_same_physics, has_same_dataset;
} restart_point;

typedef enum {
  SAVE_NOW,
  SAVE_IN_BACKGROUND, // if the host has room for a copy
  SAVE_FOR_RESTART    // now, in the run's precision and with the conserved fields
} save_mode;

// For a restart that will take no step. Returns whether its folder is to be left as it is. It is
// not if it holds no snapshot of this name, or if a kill or a full disk left the newest one
// unindexed.
bool leave_series_untouched(snapshot_series *, const restart_point *, report *);

// Takes the run's name in its folder, which finds out whether that can be used.
bool open_series(snapshot_series *, report *);

// Makes way among an earlier run's files, unless it has begun already.
bool begin_series(snapshot_series *, const restart_point *, report *);

// For a flow that stands at `time`, unless it has been done. A restart takes those of its snapshot.
bool begin_schedules(snapshot_series *, const restart_point *, double time, report *);

int count_of_schedules(const output_settings *);

// Goes back to that time and count of snapshots, and sets later ones and later frames aside.
// `schedules` are as they stood then, or NULL if they had not begun.
bool rewind_series(snapshot_series *, double time, int snapshots, const frame_schedule *schedules,
                   report *);

bool save_snapshot(snapshot_series *, flow_state *, save_mode, report *);
bool poll_series(snapshot_series *, report *);  // publishes a background snapshot if it is ready
bool flush_series(snapshot_series *, report *); // waits for it, and brings the index up to date
void close_series(snapshot_series *);           // which may then be opened for another run

// Whether the last snapshot is of this revision, in the run's precision, with the conserved fields.
bool can_restart_from_last(const snapshot_series *, const flow_state *);

double snapshot_bytes(const output_context *);

#endif
