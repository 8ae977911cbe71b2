// Where a formula turns true or false along a line in x or y, by interval arithmetic and bisection.
#ifndef FLOWINIT_GEOMETRY_CROSSINGS_H
#define FLOWINIT_GEOMETRY_CROSSINGS_H

#include "formula/pruning.h"
#include "plane.h"

// The stretch of a line from `ends[0]` to `ends[1]` along its axis.
typedef struct {
  int axis;
  double across, ends[2];
  bool starts_solid;
  const double *crossings; // rising
  int count;
} scanned_line;

enum { MOST_NESTING = 256 };

typedef struct {
  memory_pool *pool;
  double rounding;
  double short_length; // a smooth formula turns once at most within this
  int code_length;
  instruction *rooms[MOST_NESTING]; // for pruned code
  number_list found;
} line_scanner;

// The result lasts until the next call at that depth.
pruned_formula prune_at(line_scanner *, int depth, formula_code, const double x[2],
                        const double y[2]);

bool is_solid_point(formula_code, vector);

// Finds the crossings. They agree with the states that are given for the ends, even where the
// formula does not. It prunes at `depth` and beyond.
void scan_line(line_scanner *, int depth, formula_code, scanned_line *, bool ends_solid);

static inline vector point_on(const scanned_line *l, double along) {
  return on_axes(l->axis, along, l->across);
}

static inline bool is_solid_at_end(const scanned_line *l) {
  return l->starts_solid != l->count % 2;
}

#endif
