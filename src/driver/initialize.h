// Gives a run its fields, from the config's `initial` or from the restart snapshot.
#ifndef FLOWINIT_INITIALIZE_H
#define FLOWINIT_INITIALIZE_H

#include "run.h"

// Gives back the device and the output folder: what follows is a new run of the same config.
void reset_run(flowinit_run *);

// Resets the run, and opens its device. This is quick, and refuses a grid that does not fit.
bool place_run(flowinit_run *);

// After place_run.
bool initialize_run(flowinit_run *);

bool filter_run(flowinit_run *);

#endif
