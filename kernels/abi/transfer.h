// The weights that take values from one grid to another.
//
// A grid's *volumes* are its cells, margins included, row by row; and then the pieces of its split
// cells, by their `stored` numbers. Values go between grids packed in that order, as doubles.
#ifndef FLOWINIT_ABI_TRANSFER_H
#define FLOWINIT_ABI_TRANSFER_H

#include "abi/types.h"

typedef struct {
  int32_t volume; // of the grid that gives
  float weight;
} transfer_term;

// Volume n takes the terms from starts[n] to starts[n + 1]. Their weights add up to about 1.
typedef struct {
  const int64_t *starts;
  const transfer_term *terms;
} transfer;

#endif
