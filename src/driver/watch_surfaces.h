// Writes each body's table of loads at the end.
#ifndef FLOWINIT_WATCH_SURFACES_H
#define FLOWINIT_WATCH_SURFACES_H

#include "watcher.h"

extern const watcher surface_watcher;

#endif
