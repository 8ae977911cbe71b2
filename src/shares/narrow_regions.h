// The cells that no edge crosses, but whose centres would give an initial region the wrong mass or
// internal energy. Only a formula with an edge, of its own or of its region's `where`, has any.
#ifndef FLOWINIT_NARROW_REGIONS_H
#define FLOWINIT_NARROW_REGIONS_H

#include "geometry/geometry.h"

typedef struct {
  int i, j;
  unsigned values; // a mask of those that need their means
} narrow_cell;

typedef LIST_OF(narrow_cell) narrow_list;

// Sets the list to those of the whole grid, so that all ranks agree. The caller frees its items.
void find_narrow_regions(const problem *, const body_geometry *, int threads, narrow_list *,
                         report *);

unsigned narrow_values_in(const narrow_list *, int i, int j);

#endif
