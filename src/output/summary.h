// What a simulation did, for people and for programs; and what it will need.
#ifndef FLOWINIT_OUTPUT_SUMMARY_H
#define FLOWINIT_OUTPUT_SUMMARY_H

#include "watcher.h"

// Collective. Brings the totals and the error norms up to date. If they are, this talks to no other
// rank.
bool measure_results(scene *, report *);

// After measure_results.
void print_summary(const scene *, FILE *);
bool print_json_summary(const scene *, FILE *);

struct json_t *json_warning(const scene *); // or NULL

// The memory and the disk, as comments for a config.
void print_needs(const output_context *, FILE *);
void print_size_of_dataset(const dataset_layout *, FILE *);

#endif
