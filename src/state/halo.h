// Fills the rows beyond a patch from its neighbours. Work queued in between overlaps the messages.
#ifndef FLOWINIT_HALO_H
#define FLOWINIT_HALO_H

#include "base/ranks.h"
#include "storage.h"

typedef struct {
  char *planes[MAX_FIELDS];
  int count;
  int rows;
  char *staging;    // pinned memory for an MPI that cannot read the GPU's, or else NULL
  int staging_rows; // for each direction: enough for the conserved fields' ghost rows, or a filter
                    // sweep
  char *list_buffers; // four of `list_bytes`, for the cut cells
  size_t list_bytes;
} halo;

void prepare_halo(halo *, storage *, const ranks *);
void release_halo(halo *, storage *);

void start_halo(halo *, storage *, const ranks *, const planes *, const int *fields, int count,
                int rows);
void finish_halo(halo *, storage *, const ranks *);

// Fills the receipts of other ranks' pieces, as far as this one's pools reach.
void exchange_receipts(halo *, storage *, const ranks *);

#endif
