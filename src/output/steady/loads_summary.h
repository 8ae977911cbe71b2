#ifndef FLOWINIT_OUTPUT_LOADS_SUMMARY_H
#define FLOWINIT_OUTPUT_LOADS_SUMMARY_H

#include <jansson.h>

#include "output/watcher.h"

// NULL without bodies; and unless the run is steady.
json_t *json_forces(const scene *);
json_t *json_steady(const scene *);

void print_loads(const scene *, FILE *);

#endif
