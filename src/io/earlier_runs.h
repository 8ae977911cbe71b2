// The files of an earlier run: finding its latest snapshot, and moving them to previous/.
#ifndef FLOWINIT_EARLIER_RUNS_H
#define FLOWINIT_EARLIER_RUNS_H

#include "config/config.h"

// Moves the run's files to previous/, but for snapshots and images up to `last_kept` (-1: none).
// Refuses if that would delete `input`, which may be NULL.
bool set_aside_files(const config *, int last_kept, const char *input, report *);

// With a NULL name, the folder must hold one run only. `path` takes PATH_MAX bytes.
bool find_latest_snapshot(const char *directory, const char *name, char *path, report *);

#endif
