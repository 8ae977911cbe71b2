// Which edges of the initial regions may cross a box: formula/regions.h, run on bounds. An edge
// counts only where it reaches the final state.
#ifndef FLOWINIT_REGION_BOUNDS_H
#define FLOWINIT_REGION_BOUNDS_H

#include "formula_edges.h"
#include "problem/problem.h"

// Masks of a state's values. The flow's are all but the tracers.
enum { STATE_BITS = (1 << POINT_VALUES) - 1, FLOW_BITS = (1 << FIRST_TRACER) - 1 };

typedef struct {
  int index;        // in the program
  unsigned given;   // as values_of has it
  unsigned bounded; // those of them whose formulas matter here
  unsigned varying; // those whose formulas may vary within a cell
} bounded_region;

typedef struct {
  const problem *problem;
  bounded_region *regions;
  int count;
  bool bounds_all;  // the values, and not just their edges, as regions that read the state need
  unsigned touched; // the values of a state that any may read or set
  unsigned watched; // those whose edges count
  bounds base[POINT_VALUES]; // the state beneath them, which is uniform in each cell
} region_stack;

// All the initial regions, over what any cell's base may be. `room` has a place for each.
region_stack stack_of_regions(const problem *, bounded_region *room);

// Unless it is NULL, `reaching` gets those that may cover some of the box, in room of its own.
branching bound_regions(const region_stack *, formula_box, region_stack *reaching);

// Where the stack's nth region gives this value and no later one replaces it, as a condition.
box_value bound_showing(const region_stack *, formula_box, int nth, int value);

// Bounds on each value of the final state.
void bound_values(region_stack, formula_box, bounds *values);

#endif
