// The history's columns after its step, time and dt, for the table of an ensemble.
#ifndef FLOWINIT_OUTPUT_HISTORY_H
#define FLOWINIT_OUTPUT_HISTORY_H

#include "watcher.h"

int count_history_columns(const output_context *);
void print_history_columns(const output_context *, FILE *); // each after a comma

// Collective. Of the state as it stands.
bool measure_history_columns(scene *, double *values, report *);

#endif
