// Snapshots: at the start, on multiples of `output.interval`, at the end, and to resume from.
#ifndef FLOWINIT_WATCH_SNAPSHOTS_H
#define FLOWINIT_WATCH_SNAPSHOTS_H

#include "watcher.h"

extern const watcher snapshot_watcher;

// One snapshot, now and outside the loop.
bool write_one_snapshot(flowinit_run *);

#endif
