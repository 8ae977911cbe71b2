// Keeps a run's summary in step with its state.
#ifndef FLOWINIT_SUMMARIZE_H
#define FLOWINIT_SUMMARIZE_H

#include "simulation.h"

// The initial totals are those of the fields as they stand until a step is taken.
bool note_initial_totals(flowinit_run *);

// Brings the totals and the error norms up to date. If they are, this talks to no other rank.
bool measure_run(flowinit_run *, report *);

// Tells of something that puts the results in doubt, and keeps it for the summary.
void add_warning(flowinit_run *, const char *text);

// After measure_run.
const run_summary *summarize_run(flowinit_run *);

#endif
