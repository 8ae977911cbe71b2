// The XDMF index, which shows ParaView a run's snapshots as one time series.
#ifndef FLOWINIT_INDEX_H
#define FLOWINIT_INDEX_H

#include "config/config.h"

typedef struct {
  double time;
  int number;
  unsigned fields;
  size_t value_size;
} index_entry;

typedef struct {
  index_entry *entries;
  int count, capacity;
  int published; // how many of them the file lists
} snapshot_index;

bool add_to_index(snapshot_index *, index_entry, report *);
bool is_in_published_index(const config *, int number);
bool publish_index(snapshot_index *, const config *, report *);

#endif
