// Stops a run once it has taken `solver.max_seconds`.
#ifndef FLOWINIT_WATCH_WALL_CLOCK_H
#define FLOWINIT_WATCH_WALL_CLOCK_H

#include "watcher.h"

extern const watcher wall_clock_watcher;

#endif
