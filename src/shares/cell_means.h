// The cells whose centres cannot stand for a formula of x, y and random(), with its means over
// their gas. With the centres' values in all the others, its integral is right to about a
// thousandth of the integral of its size.
#ifndef FLOWINIT_CELL_MEANS_H
#define FLOWINIT_CELL_MEANS_H

#include "averaging.h"

// Sets the list to those in a block of the whole grid, by rows. The caller frees its items. With no
// geometry the bodies are left out. Each call searches the whole grid, so that all ranks agree.
void find_cell_means(const problem *, const body_geometry *, span code, block cells, int threads,
                     mean_list *, report *);

#endif
