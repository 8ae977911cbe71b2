// The run's loop.
#ifndef FLOWINIT_EXECUTE_H
#define FLOWINIT_EXECUTE_H

#include "run.h"

// The whole run, from an empty device or the fields as they stand, to the last snapshot.
bool execute_run(flowinit_run *);

// The same loop until `time`, with no output but the recordings that the config names.
bool advance_run(flowinit_run *, double time);

// Makes the movies and diagrams of a recording that advance_run has left unfinished.
bool end_recording(flowinit_run *);

bool write_snapshot_of_run(flowinit_run *);

#endif
