// A stage of the band's work, for one of its cells.
#ifndef FLOWINIT_BAND_H
#define FLOWINIT_BAND_H

#include "band_fluxes.h"
#include "band_merging.h"
#include "repair.h"

typedef char band_work_fits[sizeof(band_work) <= BAND_WORK_BYTES ? 1 : -1];

// Another rank's cells are worked on as far as this one's results depend on them. Returns the speed
// that the next step must allow for.
INLINE real work_in_band(const boundary *b, band_stage stage, step_clock now, int n) {
  const subdomain *sub = b->subdomain;
  const band_cell *c = &sub->bodies.cells[n];
  const int beyond = c->j < 0 ? -c->j : c->j - sub->rows + 1;
  const step_plan none = {0}, plan = stage <= BAND_UPDATE ? plan_step(now, sub, b->scheme) : none;
  if (stage == BAND_RECONSTRUCT && beyond <= 2)
    reconstruct_band_cell(b, c, b->scheme->kind == SCHEME_MUSCL ? plan : none, work_of(sub, c));
  if (stage == BAND_MERGE && beyond <= 1 && c->is_small)
    merge_neighbourhood(b, c);
  if (beyond > 0)
    return 0;
  if (stage == BAND_UPDATE)
    update_band_cell(b, c, now.time, plan);
  if (stage == BAND_LOADS && c->body >= 0)
    measure_wall(b, c, &sub->bodies.loads[n]);
  return stage == BAND_REDISTRIBUTE ? redistribute(b, c) : 0;
}

// Number n of a list that has, for each body, every row's force along x and then along y.
INLINE double force_in_row(const subdomain *sub, int n) {
  const int j = n % sub->rows, axis = n / sub->rows % 2, body = n / sub->rows / 2;
  double sum = 0;
  for (int k = sub->bodies.row_starts[j]; k < sub->bodies.row_starts[j + 1]; k++)
    sum += sub->bodies.cells[k].body == body ? sub->bodies.loads[k].force[axis] : 0;
  return sub->is_axisymmetric && axis == 1 ? 0 : sum;
}

INLINE void initialize_band_cell(const subdomain *sub, gas g, const planes *p,
                                 const initial_condition *s, int n) {
  const band_cell *c = &sub->bodies.cells[n];
  if (is_cut(c) && c->j >= 0 && c->j < sub->rows)
    initialize_cells(sub, g, p, s, false, false, c, c->i, 1, c->j);
}

#endif
