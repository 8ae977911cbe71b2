// Lines: quantities along a line at evenly spaced times, and at the end their x-t diagrams.
#ifndef FLOWINIT_WATCH_LINES_H
#define FLOWINIT_WATCH_LINES_H

#include "watcher.h"

extern const watcher line_watcher;

#endif
