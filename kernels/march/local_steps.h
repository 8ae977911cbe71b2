// A row's factors of scheme/local_step.h.
#ifndef FLOWINIT_MARCH_LOCAL_STEPS_H
#define FLOWINIT_MARCH_LOCAL_STEPS_H

#include "march/reading.h"
#include "scheme/local_step.h"

VECTOR_ROUTINE void find_step_factors(march_view m, march_features f, const cell_row *row,
                                      lanes factors) {
  const step_rule rule = rule_of_steps(m->ctx, f.viscosity, m->dt, scales_above(m, 0).weight);
  EACH_CELL(m->cells, 1, 1) {
    factors[n] = reciprocal(share_of_own_step(rule, m->gas, primitive_at(&row->values.flow, n),
                                              row->specific_volume[n], m->columns.weight[n]));
  }
}

#endif
