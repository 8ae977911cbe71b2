// Says once if diffusion, or a source, rather than sound sets the time step.
#ifndef FLOWINIT_WATCH_TIME_STEP_H
#define FLOWINIT_WATCH_TIME_STEP_H

#include "watcher.h"

extern const watcher time_step_watcher;

#endif
