// Points and segments of the plane, and the lines of a grid on it, in physical units.
#ifndef FLOWINIT_GEOMETRY_PLANE_H
#define FLOWINIT_GEOMETRY_PLANE_H

#include "base/pool.h"
#include "math/inverse_trigonometric.h"
#include "math/power.h"
#include "problem/problem.h"

typedef struct {
  double x, y;
} vector;

typedef LIST_OF(vector) vector_list;

static inline double part_along(vector a, int axis) { return axis ? a.y : a.x; }
static inline vector on_axes(int axis, double along, double across) {
  return axis ? (vector){across, along} : (vector){along, across};
}
static inline vector from_to(vector a, vector b) { return (vector){b.x - a.x, b.y - a.y}; }
static inline vector scaled(vector a, double by) { return (vector){by * a.x, by * a.y}; }
static inline vector moved(vector a, double share, vector by) {
  return (vector){a.x + share * by.x, a.y + share * by.y};
}
static inline vector halfway(vector a, vector b) {
  return (vector){0.5 * (a.x + b.x), 0.5 * (a.y + b.y)};
}
static inline double dot(vector a, vector b) { return a.x * b.x + a.y * b.y; }
static inline double cross(vector a, vector b) { return a.x * b.y - a.y * b.x; }
static inline vector turned_left(vector a) { return (vector){-a.y, a.x}; }
static inline double magnitude_of(vector a) { return hypotenuse(a.x, a.y); }
static inline double distance(vector a, vector b) { return magnitude_of(from_to(a, b)); }
static inline vector unit(vector a) {
  const double length = magnitude_of(a);
  return (vector){a.x / length, a.y / length};
}

// Anticlockwise, in radians.
static inline double angle_between(vector a, vector b) {
  return arc_tangent(cross(a, b), dot(a, b));
}

static inline vector nearest_on_segment(vector p, vector from, vector to) {
  const vector along = from_to(from, to);
  const double share = dot(from_to(from, p), along) / dot(along, along);
  return share > 0 ? moved(from, fmin(share, 1), along) : from;
}

static inline double distance_to_segment(vector p, vector from, vector to) {
  return distance(p, nearest_on_segment(p, from, to));
}

// What a side of a closed outline adds to the number of times that it winds anticlockwise round p.
static inline int winding_of_side(vector p, vector from, vector to) {
  if ((from.y > p.y) == (to.y > p.y))
    return 0;
  const int sense = to.y > p.y ? 1 : -1;
  return sense * cross(from_to(from, to), from_to(from, p)) > 0 ? sense : 0;
}

static inline bool encloses(const vector *corners, int count, vector p) {
  int winding = 0;
  for (int n = 0; n < count; n++)
    winding += winding_of_side(p, corners[n], corners[(n + 1) % count]);
  return winding != 0;
}

// Of an anticlockwise polygon. Measured from a corner, so that a sliver keeps its digits.
static inline double area_of_polygon(const vector *corners, int count, vector *centroid) {
  double twice_area = 0;
  vector moment = {0, 0};
  for (int n = 2; n < count; n++) {
    const vector a = from_to(*corners, corners[n - 1]), b = from_to(*corners, corners[n]);
    twice_area += cross(a, b);
    moment = moved(moment, cross(a, b), moved(a, 1, b));
  }
  if (centroid)
    *centroid = moved(*corners, 1 / (3 * twice_area), moment);
  return twice_area / 2;
}

typedef enum {
  SOLID_SIDE, // of a solid, which lies on its left
  PLATE,      // with gas on both sides
  SEAM        // no wall: it only parts two pieces of gas
} segment_kind;

typedef struct {
  vector from, to;
  int body;
  segment_kind kind;
} outline_segment;

typedef LIST_OF(outline_segment) segment_list;

// The cells along one axis, which may differ in size.
typedef struct {
  int count;
  const double *centres, *sizes;
  double range[2];
  bool is_periodic;
} grid_axis;

typedef struct {
  grid_axis axes[2];
  double least_size;
  double rounding;  // of a coordinate
  double tolerance; // points that are closer than this are one
} grid_lines;

// The first of some rising values that is above `bound`, or their count.
static inline int first_above(const double *values, int count, double bound) {
  int low = 0;
  while (low < count) {
    const int middle = low + (count - low) / 2;
    if (values[middle] > bound)
      count = middle;
    else
      low = middle + 1;
  }
  return low;
}

// The cell that holds a place, or the nearest.
static inline int cell_along(const grid_axis *a, double place) {
  const int next = first_above(a->centres, a->count, place);
  return next == a->count || (next > 0 && place < a->centres[next] - a->sizes[next] / 2) ? next - 1
                                                                                         : next;
}

// Sums of the products of vectors' parts, with their weights.
typedef struct {
  double xx, xy, yy;
} dyad;

static inline void add_products(dyad *s, vector a, vector b) {
  *s = (dyad){s->xx + a.x * b.x, s->xy + a.x * b.y, s->yy + a.y * b.y};
}

#endif
