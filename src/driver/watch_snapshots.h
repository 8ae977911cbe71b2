// Snapshots: at the start, on multiples of `output.interval`, at the end, and to resume from.
#ifndef FLOWINIT_WATCH_SNAPSHOTS_H
#define FLOWINIT_WATCH_SNAPSHOTS_H

#include "watcher.h"

extern const watcher snapshot_watcher;

// Takes the output folder, and makes way among an earlier run's files. Any output comes after this.
bool begin_output(flowinit_run *);

// One snapshot, now and outside the loop.
bool write_one_snapshot(flowinit_run *);

#endif
