// Drawing images and movies from stored snapshots.
#ifndef FLOWINIT_RENDER_H
#define FLOWINIT_RENDER_H

#include "run.h"

bool render_run(flowinit_run *);

#endif
