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

tile shape_of_margin(const mesh *whole, side);
bool allocate_margins(margin_values *, const problem *, unsigned axes, report *);
void free_margins(margin_values *);
void gather_margins(flow_state *, margin_values *); // collective; of the axes that are stepped
void restore_margins(flow_state *, const margin_values *);

// The margins start with these values, which the state now owns, and not as the edges are.
void hold_margins(flow_state *, margin_values);

// Whether the margins have a state that does not follow from the edges.
bool has_own_margins(const flow_state *);

// inheritance.c. Over those of a problem, lays the margins of an earlier one on the same domain.
void inherit_margins(margin_values *, const problem *, const cut_grid *, const margin_values *old,
                     const problem *earlier, report *);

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
