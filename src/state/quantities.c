#include "quantities.h"

#include <stdlib.h>

#include "base/sums.h"
#include "fields/reductions.h"
#include "fields/sampling.h"

evaluation prepare_quantities_in_batch(flow_state *state, const planes *p,
                                       const step_clock *clock) {
  if (state->formulas_read_rows)
    exchange_rows(state, p, state->table.independent, 1);
  return (evaluation){state->time, clock};
}

evaluation prepare_quantities(flow_state *state) {
  return prepare_quantities_in_batch(state, conserved_planes(state), NULL);
}

static void average(flow_state *state, const evaluation *e, span code, binning bins,
                    double *means) {
  storage *store = &state->storage;
  const size_t bytes = (size_t)bins.columns * (size_t)bins.rows * sizeof *means;
  double *there = store->backend->is_host ? means : scratch_array(store, bytes);
  if (there)
    launch(store,
           JOB(average_bins, ((block){0, 0, bins.columns, bins.rows}), *e, code, bins, there));
  if (there && there != means)
    copy_bytes(store, means, there, bytes);
}

void evaluate_block(flow_state *state, const evaluation *e, span code, block at, double *values) {
  at.j += state->storage.context.patch.first_row;
  average(state, e, code, (binning){at, at.width, at.height}, values);
}

void average_over_bins(flow_state *state, const evaluation *e, span code, binning bins,
                       double *means) {
  average(state, e, code, bins, means);
  share_sum(state->ranks, means, (size_t)bins.columns * (size_t)bins.rows);
}

void queue_reductions(flow_state *state, const planes *p, const evaluation *e,
                      const quantity_reduction *reductions, int count, double *row_results) {
  const block rows = {0, 0, count, state->storage.context.patch.rows};
  launch_on_planes(&state->storage, p, JOB(reduce_quantities, rows, *e, reductions, row_results));
}

// Sums are made as reduction.c makes them, so a history's totals are those of the summary.
void reduce_down_rows(const flow_state *state, const quantity_reduction *reductions,
                      int reduction_count, const double *row_results, int count, double *results,
                      report *r) {
  const context host = on_host(&state->storage);
  const patch *local = &host.patch;
  double_double *so_far = allocate_or_fail(r, (size_t)count, sizeof *so_far);
  if (all_agree(state->ranks, r)) {
    for (int n = 0; n < count; n++)
      so_far[n].high = identity_of(reductions[n % reduction_count].kind);
    await_turn(state->ranks, so_far, (size_t)count * sizeof *so_far);
    for (int n = 0; n < count; n++, row_results += local->rows) {
      const reduction_kind kind = reductions[n % reduction_count].kind;
      double_double value = so_far[n];
      for (int j = 0; j < local->rows; j++)
        value = kind == REDUCE_SUM ? plus_term(value, row_results[j] * volume_of_row(&host, j))
                                   : (double_double){reduced(kind, value.high, row_results[j])};
      so_far[n] = value;
    }
    pass_turn(state->ranks, so_far, (size_t)count * sizeof *so_far);
    for (int n = 0; n < count; n++)
      results[n] = reductions[n % reduction_count].kind == REDUCE_SUM
                       ? times_area(so_far[n], local->grid.dx, local->grid.dy)
                       : so_far[n].high;
  }
  free(so_far);
}
