// Steering a simulation between its steps. Functions that return bool are collective.
#ifndef FLOWINIT_DRIVER_LIVE_H
#define FLOWINIT_DRIVER_LIVE_H

#include "driver/simulation.h"

// constants.c. If they are refused, nothing changes.
bool set_constants(simulation *, const char *const *names, const double *values, size_t count);

// For each of the config's constants, a value, or NaN for its own.
bool put_constants_in_force(simulation *, const double *values);
double *copy_of_constants(simulation *); // those in force, to be freed; or NULL

// saving.c
bool save_flow(simulation *, int64_t *number);
bool restore_flow(simulation *, int64_t number);

// steering.c
void forget_flow(simulation *, int64_t number);

#endif
