// One snapshot file. One rank lays it out; then each fills in its own rows.
#ifndef FLOWINIT_HDF5_SNAPSHOT_H
#define FLOWINIT_HDF5_SNAPSHOT_H

#include "base/files.h"
#include "problem/output_settings.h"
#include "state/margins/margins.h"
#include "state/storage.h"

enum { CHUNK_CELLS = 1 << 15 }; // at most; a chunk and its shuffled copy fit a core's cache

typedef struct {
  file_name name;
  const problem *problem;
  const output_settings *output;
  const char *config_text;
  double time;
  int64_t step;
  int number;
  state_origin origin;
  bool is_mostly_fast;
  double source_speed;
  const field_table *table;
  const initial_edges *edges;
  const cut_grid *grid;
  unsigned stepped_margins; // as the state has them, unless they follow from the edges
  bool is_for_restart;      // in the run's precision, and with the conserved fields

  // Set by choose_datasets.
  size_t value_size;
  unsigned fields;    // bit n stands for the table's field n
  quantity *datasets; // the Euler fields in order, and then the others by name
  int count;
  uint64_t *offsets;     // where each one's values start, if they are not compressed
  double *pieces;        // room for those of split cells, if they are stored
  margin_values margins; // likewise
} snapshot;

static inline size_t output_value_size(const output_settings *output) {
  return output->precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
}

bool choose_datasets(snapshot *, report *);
void free_datasets(snapshot *);

// Of a compressed dataset: whole rows, or part of one.
block chunk_shape(const mesh *);

// What ParaView is shown: a vector where both components were written, and scalars otherwise.
typedef struct {
  const char *name;
  bool is_vector;
  int field; // of a vector: its x component
} cell_array;
int list_cell_arrays(const field_table *, unsigned fields, cell_array arrays[MAX_FIELDS]);

bool lay_out_snapshot(snapshot *, report *);

#endif
