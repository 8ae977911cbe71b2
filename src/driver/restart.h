// Finding the snapshot to restart from, and whether the config continues that snapshot's run.
#ifndef FLOWINIT_RESTART_H
#define FLOWINIT_RESTART_H

#include "run.h"

// Reads the config too: with no file or text among the sources, it is the snapshot's own.
// `wanted` is a path, or "latest". This is not collective.
bool read_restart(flowinit_run *, const char *wanted, const flowinit_source *, size_t count);

#endif
