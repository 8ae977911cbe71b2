// A quantity that the config need not have asked for.
#ifndef FLOWINIT_ANY_QUANTITY_H
#define FLOWINIT_ANY_QUANTITY_H

#include "run.h"

// In each cell of the subdomain, packed.
bool read_quantity(flowinit_run *, const char *name, double *values);

#endif
