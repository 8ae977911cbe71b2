// What all the stages of a march share.
#ifndef FLOWINIT_MARCH_H
#define FLOWINIT_MARCH_H

#include "lanes.h"
#include "physics/time_step.h"

// What changes the inner loop. A GPU kernel fixes these when it is compiled, or else reads them as
// the CPU does. Each stage branches once a row, never once a cell.
typedef struct {
  flux_kind flux;
  limiter_kind limiter;
  bool repairs; // the faces of marked cells are of first order
} march_features;

// What is special about a cell. A face has the flags of both its cells.
enum { SHOCK_IN_X = 1, SHOCK_IN_Y = 2, AT_FAULT = 4 };

typedef struct {
  const planes *planes;
  const cell_mark *marks;
  gas gas;
  real dt_over_dx, dt_over_dy;
  strip cells;
  ptrdiff_t stride; // from a row to the next
  ptrdiff_t at;     // FIRST_LANE's cell in the row being worked on
} march;

INLINE march_features features_of(const scheme *s, const cell_mark *marks) {
  const march_features f = {s->flux, s->limiter, marks != NULL};
  return f;
}

MARCH cell_mark mark_at(const march *m, int n, int east, int north) {
  return m->marks[m->at + north * m->stride + (n - FIRST_LANE + east)];
}

#endif
