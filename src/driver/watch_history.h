// The history: integrals and extremes over the domain, every few steps.
#ifndef FLOWINIT_WATCH_HISTORY_H
#define FLOWINIT_WATCH_HISTORY_H

#include "watcher.h"

extern const watcher history_watcher;
extern const watcher named_history_watcher; // the same, but bodies alone do not start it

#endif
