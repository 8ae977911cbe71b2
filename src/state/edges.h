// The initial state along the grid's edges, for the sides that hold it. Every rank has all of it.
#ifndef FLOWINIT_EDGES_H
#define FLOWINIT_EDGES_H

#include "base/ranks.h"
#include "field_table.h"
#include "storage.h"

// Each conserved field in turn, along the whole side. NULL for a side that needs none.
typedef struct {
  double *host[SIDE_COUNT], *device[SIDE_COUNT];
  size_t length[SIDE_COUNT];
  int fields;
} initial_edges;

// Also makes room for what the walls along the sides stop.
void allocate_edges(initial_edges *, storage *, const field_table *, const problem *, report *);
void release_edges(initial_edges *, storage *);

// Collective. From the conserved planes.
void capture_edges(initial_edges *, storage *, const field_table *, const ranks *);

// After a change on the host.
void send_edges(const initial_edges *, storage *);

#endif
