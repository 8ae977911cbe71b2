// The run's loop.
#ifndef FLOWINIT_EXECUTE_H
#define FLOWINIT_EXECUTE_H

#include "run.h"

// The whole run, from an empty device or the fields as they stand, to the last snapshot.
bool execute_run(flowinit_run *);

// The same loop with no output, until `time`.
bool advance_run(flowinit_run *, double time);

#endif
