// The config's numerical scheme, as the kernels take it.
#ifndef FLOWINIT_SCHEME_H
#define FLOWINIT_SCHEME_H

#include "config/config.h"

// How many cells beyond each side of a subdomain a step reads.
int ghost_depth_of(const config *);

// `formulas` is the config's program, in the device's memory. Steps land on `target`.
scheme scheme_of(const config *, program formulas, double target);

#endif
