// The files of an earlier run: finding its latest snapshot, and moving them out of the way.
#ifndef FLOWINIT_EARLIER_RUNS_H
#define FLOWINIT_EARLIER_RUNS_H

#include "base/progress.h"
#include "config/config.h"

// The number of the run's newest snapshot in its folder, or -1 for none.
int newest_snapshot(const config *, report *);

// For a fresh run: moves the files of its name to previous/, in place of those there. Refuses if
// that would delete `initial.file`.
bool make_way_for_fresh_run(const config *, const progress *, report *);

// For a restart: moves all but the snapshots and images up to `last_kept` (-1: none) to a new
// superseded_N/. Deletes nothing.
bool supersede_files(const config *, int last_kept, const progress *, report *);

// With a NULL name, the folder must hold one run only. `path` takes PATH_MAX bytes.
bool find_latest_snapshot(const char *directory, const char *name, char *path, report *);

#endif
