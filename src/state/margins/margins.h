// The gas in the margins that problem/axes.c lays out beyond open sides.
#ifndef FLOWINIT_STATE_MARGINS_H
#define FLOWINIT_STATE_MARGINS_H

#include "state/state.h"

// The storage's, with the margins that are stepped.
context context_of_step(const flow_state *);

// This rank's part, counted as the domain's cells are. The left and the right ones have the
// corners.
block block_of_margin(const context *step, side);

// `values` are those of the conserved field v, packed.
void copy_conserved(storage *, int v, block cells, double *values, bool to_device);

// The conserved fields beyond the open sides of the whole grid, one after another.
typedef struct {
  mesh grid; // with the margins that are stepped
  unsigned axes;
  int fields;
  double *of[SIDE_COUNT]; // or NULL
} margin_values;

tile shape_of_margin(const mesh *whole, side);
bool allocate_margins(margin_values *, const problem *, unsigned axes, report *);
void free_margins(margin_values *);
void gather_margins(flow_state *, margin_values *); // collective; of the axes that are stepped
void restore_margins(flow_state *, const margin_values *);

// renewal.c. Chooses which margins are stepped, and starts those whose edges have changed anew.
bool renew_margins(flow_state *, report *);

// changed_edges.c. All are collective.
// The conserved fields along a whole side, one after another; or NULL. Free it.
double *copy_of_edge(flow_state *, side, report *);

// The edges as they were before the fields were set.
typedef struct {
  unsigned changed;       // the state's changed_edges
  double *of[SIDE_COUNT]; // of each side whose margin has been stepped, or else NULL
} edge_record;

edge_record record_edges(flow_state *, report *);
void note_changed_edges(flow_state *, edge_record, report *); // and frees the record

#endif
