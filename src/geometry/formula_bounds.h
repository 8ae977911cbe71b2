// Bounds on a formula over a stretch of a line, by interval arithmetic (Moore 1966).
#ifndef FLOWINIT_FORMULA_BOUNDS_H
#define FLOWINIT_FORMULA_BOUNDS_H

#include "abi/context.h"

typedef enum { NOWHERE, SOMEWHERE_PERHAPS, EVERYWHERE } extent;

// Where the formula is true, for x and y within these ranges.
extent where_true(const program *, span code, const double x[2], const double y[2]);

#endif
