// Movies: frames evenly spaced in time, and at the end an MP4 of them.
#ifndef FLOWINIT_WATCH_MOVIES_H
#define FLOWINIT_WATCH_MOVIES_H

#include "watcher.h"

extern const watcher movie_watcher;

// For a restart that leaves its series untouched: makes each MP4 that its run could not.
bool make_missing_movies(flowinit_run *);

#endif
