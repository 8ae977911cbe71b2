// Probes: quantities at fixed points, at the start and after every step.
#ifndef FLOWINIT_WATCH_PROBES_H
#define FLOWINIT_WATCH_PROBES_H

#include "watcher.h"

extern const watcher probe_watcher;

#endif
