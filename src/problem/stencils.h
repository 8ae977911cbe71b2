// The filter's stencil, from a name or from weights.
#ifndef FLOWINIT_PROBLEM_STENCILS_H
#define FLOWINIT_PROBLEM_STENCILS_H

#include "abi/context.h"

extern const char *const stencil_names[]; // by stencil_kind, and ending in NULL

filter_stencil named_stencil(stencil_kind);

// Divides the weights by their sum, and finds the cheapest kind that they are of. Returns what is
// wrong with them, to follow their name in a message; or NULL.
const char *stencil_of_weights(const double *weights, int count, filter_stencil *);

#endif
