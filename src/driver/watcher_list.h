// Every watcher there is.
#ifndef FLOWINIT_WATCHER_LIST_H
#define FLOWINIT_WATCHER_LIST_H

#include "watcher.h"

// In the order in which they look. Each list ends in NULL.
extern const watcher *const every_watcher[], *const watchers_without_files[];

void close_watchers(flowinit_run *);

#endif
