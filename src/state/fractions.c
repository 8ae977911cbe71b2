// Sets fields, among which the mass fractions must go together.
#include "state.h"

#include <stdlib.h>
#include <string.h>

#include "formula/given_state.h"
#include "margins/margins.h"

static int fraction_field(int gas_number) { return scalar_field(gas_number) + 1; }

// `all` gets each gas's fractions in turn.
static void complete_fractions(flow_state *state, const double *const *values, unsigned mask,
                               size_t cells, double *all, report *r) {
  const patch *local = &state->storage.context.patch;
  const int gases = state->storage.context.parameters.mixture.gases;
  for (int k = 0; k < gases; k++)
    if (!gives(mask, k))
      read_field(state, fraction_field(k), all + (size_t)k * cells);
  for (size_t n = 0; n < cells && is_clean(r); n++) {
    double given[MAX_GASES] = {0}, fractions[MAX_GASES] = {0};
    for (int k = 0; k < gases; k++) {
      given[k] = gives(mask, k) ? values[fraction_field(k)][n] : 0;
      fractions[k] = all[(size_t)k * cells + n];
    }
    if (!set_fractions(gases, mask, given, fractions, STORED_FRACTION_SLACK))
      refuse(r, "in cell (%zu, %zu), " FRACTION_RULE, n % (size_t)local->grid.nx,
             (size_t)local->first_row + n / (size_t)local->grid.nx);
    for (int k = 0; k < gases; k++)
      all[(size_t)k * cells + n] = fractions[k];
  }
}

bool set_state(flow_state *state, const double *const values[MAX_FIELDS], report *r) {
  const patch *local = &state->storage.context.patch;
  const int gases = first_tracer_of(&state->storage.context.parameters.mixture);
  const size_t cells = (size_t)local->grid.nx * (size_t)local->rows;
  unsigned mask = 0;
  for (int k = 0; k < gases; k++)
    mask |= (unsigned)(values[fraction_field(k)] != NULL) << k;
  double *fractions = mask ? allocate_or_fail(r, cells, (size_t)gases * sizeof *fractions) : NULL;
  if (fractions)
    complete_fractions(state, values, mask, cells, fractions, r);
  const double *completed[MAX_FIELDS];
  memcpy(completed, values, sizeof completed);
  for (int k = 0; k < gases && fractions; k++)
    completed[fraction_field(k)] = fractions + (size_t)k * cells;
  if (all_agree(state->ranks, r)) {
    const edge_record before = record_edges(state, r);
    write_fields(state, completed);
    note_changed_edges(state, before, r);
  }
  free(fractions);
  return finish_and_agree(state, r);
}
