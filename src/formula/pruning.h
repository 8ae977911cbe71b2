// What is left of a formula of x and y within a box, once interval arithmetic has settled all the
// choices that it can (Duff 1992; Keeter 2020). Near one of a thousand discs, that is one disc.
#ifndef FLOWINIT_FORMULA_PRUNING_H
#define FLOWINIT_FORMULA_PRUNING_H

#include "compiler.h"
#include "formula/bounds.h"

typedef struct {
  formula_code code; // has the formula's values, bit for bit, within the box
  coverage truth;
  bool is_smooth;  // at most one comparison is open, and no abs, min, max, floor or mod
  uint64_t branch; // a hash of that code, and of the ways that it went
} pruned_formula;

// `room` must hold as many instructions as `code` has.
pruned_formula prune(formula_code code, const double x[2], const double y[2], instruction *room);

#endif
