// The regions into which some segments divide a rectangle, as a graph of half-edges (de Berg and
// others 2008, chapter 2). Places are measured from the rectangle's centre.
#ifndef FLOWINIT_GEOMETRY_ARRANGEMENT_H
#define FLOWINIT_GEOMETRY_ARRANGEMENT_H

#include "plane.h"

// Its region lies on its left. Half-edge n ^ 1 is its twin, which runs the other way.
typedef struct {
  int from, next, region; // the last is UNSET on an island
  int body;               // whose wall it is, or UNSET
  int border;             // the side of the rectangle that it runs along, or UNSET
  int cover;              // the solids on its left, less those on its right
  bool faces_away;        // from that body, so that another may take its place
} half_edge;

typedef struct {
  int first_edge;
  int covers; // the number of solids there
  bool is_outside, is_reached;
} cell_region;

typedef struct {
  double along;
  int vertex;
} vertex_on_segment;

typedef struct {
  vector half_size;
  vector anchor; // any point within that is on no segment
  int covers;    // there
  double tolerance;
} cell_frame;

// To the rectangle, sides and all. Returns whether any of it is left.
bool clip_to_frame(const cell_frame *, outline_segment *);

// Each use keeps the room of the last.
typedef struct {
  memory_pool *pool;
  cell_frame frame;
  vector_list vertices;
  LIST_OF(half_edge) edges;
  LIST_OF(cell_region) regions;

  segment_list clipped;
  vector_list corners;
  LIST_OF(vertex_on_segment) on_segment;
  LIST_OF(int) first_out, next_out, stack;
} arrangement;

// Returns false if no tolerance near the frame's gives a sound graph. An *island* is a part of the
// graph that does not reach the rectangle's sides; the regions leave those out.
bool arrange(arrangement *, const outline_segment *, int count, cell_frame);

// Sets `corners` to those of a region, from one of its half-edges on.
void list_corners(arrangement *, int first_edge);

int region_at(arrangement *, vector);

static inline vector edge_start(const arrangement *a, int edge) {
  return a->vertices.items[a->edges.items[edge].from];
}
static inline vector direction_of_edge(const arrangement *a, int edge) {
  return from_to(edge_start(a, edge), edge_start(a, edge ^ 1));
}

#endif
