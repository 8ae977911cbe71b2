// The snapshots that an earlier run left, as its index lists them.
#ifndef FLOWINIT_STORED_RUN_H
#define FLOWINIT_STORED_RUN_H

#include "hdf5/header.h"
#include "output/index.h"

typedef struct {
  char folder[PATH_MAX], name[NAME_MAX + 1];
  snapshot_index index; // empty for a run that was not made from an index
  config original;      // of the last snapshot, with no overrides
} stored_run;

// `c` gets the last snapshot's config under the sources, and writes beside the index unless they
// say otherwise.
bool open_stored_run(stored_run *, const char *index_path, config *c, const flowinit_source *,
                     size_t count, report *);
void close_stored_run(stored_run *);

file_name stored_snapshot(const stored_run *, int entry);

#endif
