// The terms of a formula that the time step must resolve, for scheme/pulses.h.
//
// They are the terms of its sums, so that a small pulse on a large base counts as much as any. Each
// is multiplied by the functions of t that its sum is, so it counts only while it matters.
#ifndef FLOWINIT_FORMULA_TIMED_TERMS_H
#define FLOWINIT_FORMULA_TIMED_TERMS_H

#include "graph.h"

typedef struct {
  const node **items;
  int count;
} node_list;

// Adds those that the list lacks. None depends on an input.
void find_timed_terms(graph *, node *, node_list *);

#endif
