// The conserved fields of the pieces of split cells, between a device and the host. On the host
// they are those of the whole grid, by their `stored` numbers, one field after another.
#ifndef FLOWINIT_SPLIT_PIECES_H
#define FLOWINIT_SPLIT_PIECES_H

#include "base/ranks.h"
#include "geometry/geometry.h"
#include "state/storage.h"

// Collective.
void gather_pieces(storage *, const body_geometry *, const ranks *, double *values, report *);

// For NULL, the pieces have no values.
void send_pieces(storage *, const body_geometry *, const double *values, report *);

// Their planes' place on the device, of all that the patch has.
char *pieces_in_plane(const storage *, const void *plane);

#endif
