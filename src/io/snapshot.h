// One snapshot file, format version 1. One rank lays it out; then each fills in its own rows.
#ifndef FLOWINIT_SNAPSHOT_H
#define FLOWINIT_SNAPSHOT_H

#include "file_names.h"
#include "state/state.h"
#include "state/storage.h"

typedef struct {
  file_name name;
  double time;
  int64_t step;
  int number;
  state_origin origin;
  const field_table *table;
  unsigned fields;              // bit n stands for its field n
  uint64_t offsets[MAX_FIELDS]; // where each field's values start, if they are not compressed
} snapshot;

// What ParaView is shown: a vector where both components were written, and scalars otherwise.
typedef struct {
  const char *name;
  bool is_vector;
  int field; // of a vector: its x component
} cell_array;
int list_cell_arrays(const field_table *, unsigned fields, cell_array arrays[MAX_FIELDS]);

bool lay_out_snapshot(snapshot *, const config *, report *);

// Ranks may call this together if the snapshot is not compressed, and otherwise in turn.
bool fill_snapshot(const snapshot *, const config *, storage *, report *);

#endif
