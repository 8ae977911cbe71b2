// The XDMF index, which shows ParaView a run's snapshots as one time series.
#ifndef FLOWINIT_OUTPUT_INDEX_H
#define FLOWINIT_OUTPUT_INDEX_H

#include "file_names.h"
#include "hdf5/snapshot.h"

typedef struct {
  double time;
  int number;
  unsigned fields;
  size_t value_size;
  char *quantities; // the names of its other datasets, in order, each followed by a slash
} index_entry;

typedef struct {
  index_entry *entries;
  int count, capacity;
  int published; // how many of them the file lists
} snapshot_index;

bool add_to_index(snapshot_index *, index_entry, report *); // which then owns `quantities`
bool add_snapshot_to_index(snapshot_index *, const snapshot *, report *);
void empty_index(snapshot_index *);
bool is_in_published_index(const config *, int number);

// The numbers of the snapshots that an index file lists, as entries with nothing else set.
bool read_index(const char *path, snapshot_index *, report *);

bool publish_index(snapshot_index *, const config *, report *);

#endif
