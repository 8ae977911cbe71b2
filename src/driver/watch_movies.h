// Movies: frames evenly spaced in time, and at the end an MP4 of them.
#ifndef FLOWINIT_WATCH_MOVIES_H
#define FLOWINIT_WATCH_MOVIES_H

#include "watcher.h"

extern const watcher movie_watcher;

#endif
