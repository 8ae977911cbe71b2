// Fills the rows beyond a subdomain from its neighbours. Work queued in between overlaps the
// messages.
#ifndef FLOWINIT_HALO_H
#define FLOWINIT_HALO_H

#include "base/ranks.h"
#include "fields.h"
#include "physics/muscl_hancock.h"

typedef struct {
  span planes;
  int rows;    // planes.count * rows is at most MAX_FILTER_DEPTH
  char *stage; // pinned memory for an MPI that cannot read the GPU's, or else NULL
} halo;

void prepare_halo(halo *, fields *, const ranks *);
void release_halo(halo *, fields *);

void start_halo(halo *, fields *, const ranks *, span planes, int rows);
void finish_halo(halo *, fields *, const ranks *);

#endif
