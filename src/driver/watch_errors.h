// At the end: the distance from the exact solution, and a shock tube's profile.
#ifndef FLOWINIT_WATCH_ERRORS_H
#define FLOWINIT_WATCH_ERRORS_H

#include "watcher.h"

extern const watcher error_watcher;

#endif
