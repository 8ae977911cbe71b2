// Local repair of a step that has left cells unphysical: first-order flux correction (Lemaster and
// Stone 2009). It goes in rounds.
//
//   1. An inspection marks the bad cells, and measures the signal speed anew.
//   2. The step is taken again round each mark, from the same old planes, with HLL at first
//      order on the marked cells' faces. Both cells of a face see that flux, so it still conserves.
//
// A neighbour may turn bad in its turn, and is marked in the next round. Marks depend only on the
// cells' values, so no tile or rank count changes the result.
#ifndef FLOWINIT_REPAIR_H
#define FLOWINIT_REPAIR_H

#include "cells.h"
#include "grid.h"
#include "time_step.h"

// `after` is the clock that the step wrote. Inspections only ever raise its `repair_rounds`.
INLINE bool needs_inspection(const step_clock *after, int round) {
  return round == 0 ? status_of(*after) == STEP_UNPHYSICAL : after->repair_rounds >= round;
}

INLINE bool needs_repair(const step_clock *after, int round) {
  return after->repair_rounds > round;
}

// Whether the kernels of a step, or of its repair, have anything to do.
INLINE bool takes_step(const step_clock *clock, const scheme *s) {
  return s->marks ? needs_repair(clock + 1, s->round) : is_running(*clock, s);
}

// Where more than the march has worked on its results, no part of them can be kept.
INLINE bool repairs_everywhere(const subdomain *sub, const scheme *s) {
  return sub->bodies.map || s->source_planes[0] || s->kind != SCHEME_MUSCL;
}

// Marks reach a cell beyond each side, so that both copies of a shared face agree. The band round a
// body reaches further into another rank.
INLINE int reach_of_marks(const subdomain *sub, side which) {
  return sub->grid.ny == 1                                   ? 0
         : sub->bodies.map && sub->sides[which] == SIDE_RANK ? sub->ghost_depth
                                                             : 1;
}

INLINE span inspected_rows(const subdomain *sub) {
  const span rows = {-reach_of_marks(sub, BOTTOM),
                     reach_of_marks(sub, BOTTOM) + sub->rows + reach_of_marks(sub, TOP)};
  return rows;
}

typedef struct {
  real speed;
  int new_marks, new_faults; // the latter leaves out those beyond a side
} inspection;

// `p` holds the step's results as its conserved planes.
INLINE void inspect_cell(const subdomain *sub, gas g, const planes *p, cell_mark *marks, int round,
                         int i, int j, inspection *found) {
  const int column = fold_column(sub, i), row = fold_row(sub, j);
  const ptrdiff_t at = cell_offset(sub, column, row);
  const real speed = limiting_speed_at(sub, g, p, at);
  cell_mark *mark = marks + cell_offset(sub, i, j);
  const bool was_marked = round > 0 && *mark, is_new = !was_marked && !(speed < (real)INFINITY);
  if (round == 0 || is_new)
    *mark = is_new;
  found->speed = greater(found->speed, speed);
  found->new_marks += is_new;
  found->new_faults += is_new && i == column && j >= 0 && j < sub->rows;
}

#endif
