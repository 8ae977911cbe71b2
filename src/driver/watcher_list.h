// Every watcher there is.
#ifndef FLOWINIT_WATCHER_LIST_H
#define FLOWINIT_WATCHER_LIST_H

#include "watcher.h"

// In the order in which they look. Each list ends in NULL.
extern const watcher *const every_watcher[], *const advance_watchers[];

void close_watchers(flowinit_run *);
void close_tables(flowinit_run *); // just the watchers that write them

#endif
