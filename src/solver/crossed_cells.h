// The cells that an edge of the initial regions crosses, and those of their narrow pieces. The host
// finds them and takes their shares, in double precision, at a cost that grows only with their
// number.
#ifndef FLOWINIT_CROSSED_CELLS_H
#define FLOWINIT_CROSSED_CELLS_H

#include "shares/cell_shares.h"
#include "state/storage.h"

typedef LIST_OF(crossed_cell) crossed_list;

// Adds those of a block of the patch. With `initial.file`, its planes must hold the file's fields.
void find_crossed_cells(storage *, const problem *, const body_geometry *, const narrow_list *,
                        block, int threads, crossed_list *, report *);

// Writes them to the planes, unless there has been a failure, and frees the list.
void store_crossed_list(storage *, crossed_list *, report *);

#endif
