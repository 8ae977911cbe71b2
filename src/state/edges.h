// What the sides keep on the device: their faces' parts, and the initial state along the grid's
// edges for those that hold it. Every rank has all of that state.
#ifndef FLOWINIT_EDGES_H
#define FLOWINIT_EDGES_H

#include "base/ranks.h"
#include "field_table.h"
#include "geometry/geometry.h"
#include "storage.h"

// Each conserved field in turn, along the whole side. NULL for a side that needs none. After the
// sides come the pieces of all split cells, as if they were one more.
enum { SPLIT_PIECES = SIDE_COUNT, EDGE_COUNT };
typedef struct {
  double *host[EDGE_COUNT], *device[EDGE_COUNT];
  size_t length[EDGE_COUNT];
  int fields;
} initial_edges;

static inline const char *name_of_edge(int which) {
  return which == SPLIT_PIECES ? "split_cells" : side_names[which];
}

// Cuts the sides' faces into parts, in place of any so far, and makes room for their stored
// states and what their walls stop. Allocating the edges does this too.
void divide_sides(storage *, const problem *, report *);
void allocate_edges(initial_edges *, storage *, const field_table *, const problem *, report *);
void release_edges(initial_edges *, storage *);

// Collective. Each conserved field in turn, along the domain's whole side, or `depth` cells into
// its margin.
void gather_edge(storage *, const field_table *, side, int depth, const ranks *, double *values);

// Collective. From the conserved planes; for a side with a margin, at that one's end.
void capture_edges(initial_edges *, storage *, const field_table *, const body_geometry *,
                   const ranks *, report *);

// After a change on the host.
void send_edges(const initial_edges *, storage *);

#endif
