// Turns nodes that factors.h has separated into the routines of abi/routines.h.
#ifndef FLOWINIT_FORMULA_ROUTINES_H
#define FLOWINIT_FORMULA_ROUTINES_H

#include "graph.h"

// What a problem's routines take.
typedef struct {
  double numbers[NEAR_NUMBERS], *stored_numbers; // a time factor's is 0 until a step finds it
  int number_count, stored_count;
  const node **factors; // the expression of each
  int *indices;         // of its number or its plane
  int factor_count, plane_count;
} routine_data;

// An output that is NULL is not given. `slots` may come out past MAX_SLOTS.
routine routine_of(graph *, node *const *outputs, int count, routine_data *);

#endif
