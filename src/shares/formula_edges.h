// Where a formula may jump or kink within a box, by the interval arithmetic of formula/bounds.h.
//
// A *condition* is a comparison, or any value that is taken as true or false. A *clip* is a min,
// max, floor or mod. The *edge* of either is the curve on which it changes its way within a cell.
// So one that reads only random() or a cell's own values has none.
#ifndef FLOWINIT_FORMULA_EDGES_H
#define FLOWINIT_FORMULA_EDGES_H

#include "formula/bounds.h"
#include "formula/expressions.h"

// Of a floor or a mod in one cell. More are noise, such as a hash of x and y.
enum { MOST_STEPS = 256 };

// How a value depends on conditions in a box. Those that it does not feel are left out.
typedef struct {
  uint64_t edges;  // a bit for each condition whose edge may cross the box
  uint64_t branch; // if none does, a hash of the ways that they went
} branching;

static inline branching both_of(branching a, branching b) {
  const uint64_t mixed = (a.branch ^ a.branch >> 29) * 0x9e3779b97f4a7c15U + b.branch;
  return (branching){a.edges | b.edges, mixed};
}

typedef struct {
  bounds range;
  bool varies; // within a cell, other than at edges
  branching branching;
} box_value;

// Gives conditions their bits as they are met, and one to all copies of a comparison. The last is
// shared, and those above it are free.
enum { EDGE_BITS = 62 };
typedef struct {
  const program *formulas;
  const instruction *conditions[EDGE_BITS];
  span comparisons[EDGE_BITS];
  int bit[EDGE_BITS], count;
  uint64_t clips; // those of the bits
} edge_bits;

typedef struct {
  double x[2], y[2];
  bool is_in_cell; // (i, j), which fixes random()
  int i, j;
  edge_bits *bits;                                       // or NULL, for one bit in all
  box_value (*read_field)(const void *state, int which); // if the formula reads the state
  const void *state;
  bool abs_is_clip;
} formula_box;

box_value bound_formula(const program *, span code, const formula_box *);

// The same, as a condition: within 0 and 1, and NaN where the formula is.
box_value bound_condition(const program *, span code, const formula_box *);

// c ? a : b, for such a condition.
box_value chosen_by(box_value condition, box_value if_true, box_value if_false);

// The code of the one comparison that has these edges, if it reads no state; or else none. Where it
// has no edge, its own `branch` is one of a few outcomes.
enum { TRUTH_BRANCHES = 4 };
span comparison_behind(const edge_bits *, uint64_t edges);

#endif
