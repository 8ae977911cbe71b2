// Fills the rows beyond a band from its neighbours. Work queued in between overlaps the messages.
#ifndef FLOWINIT_HALO_H
#define FLOWINIT_HALO_H

#include "fields.h"
#include "ranks.h"

typedef struct {
  span planes;
  int rows;    // planes.count * rows is at most MAX_REACH
  char *stage; // pinned memory for an MPI that cannot read the GPU's, or else NULL
} halo;

void prepare_halo(halo *, fields *, const ranks *);
void release_halo(halo *, fields *);

void start_halo(halo *, fields *, const ranks *, span planes, int rows);
void finish_halo(halo *, fields *, const ranks *);

#endif
