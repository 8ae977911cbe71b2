// Shows the caller's observer how far the stepping is, and notes its request.
#ifndef FLOWINIT_WATCH_PROGRESS_H
#define FLOWINIT_WATCH_PROGRESS_H

#include "watcher.h"

extern const watcher progress_watcher;

#endif
