// Takes out of a formula what depends on no input, as the factors of abi/routines.h.
//
// Each product becomes one of a time factor, a place factor and the rest. A cell holds the mean of
// a place factor, so a condition on x and y must first become a weight: c ? a : b is c a + (not c)
// b. A *moving* factor depends on both place and time, and has an edge or a narrow profile.
#ifndef FLOWINIT_FORMULA_FACTORS_H
#define FLOWINIT_FORMULA_FACTORS_H

#include "graph.h"

typedef struct {
  rewriting done;
  mesh grid;
  int smooth_planes; // made so far
} separation;

// The result reads only inputs, numbers and factors. Formulas that share `s` share their factors.
node *separated(separation *s, node *);

#endif
