#include "quantities.h"

#include <stdlib.h>

#include "base/sums.h"
#include "fields/coarsening.h"
#include "fields/reductions.h"
#include "fields/sampling.h"
#include "maps/maps.h"

evaluation prepare_quantities_in_batch(flow_state *state, const planes *p,
                                       const step_clock *clock) {
  if (state->formulas_read_rows)
    exchange_rows(state, p, state->table.independent, 1);
  return (evaluation){state->time, clock};
}

evaluation prepare_quantities(flow_state *state) {
  bring_maps_up_to_date(state);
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

// Each rank sums its own rows, so that the blocks add them in one order whatever the ranks are.
static void coarsen_among_ranks(flow_state *state, coarsen_quantity_arguments a, tile frame,
                                float *means, report *r) {
  storage *store = &state->storage;
  const patch *local = &store->context.patch;
  const size_t width = (size_t)frame.width,
               own_bytes = width * (size_t)local->rows * sizeof *a.sums;
  const int height = a.shape.height;
  weighted_sum *rows = allocate_or_fail(r, width * (size_t)local->grid.ny, sizeof *rows);
  a.sums = scratch_array(store, own_bytes);
  a.shape.height = 1;
  if (finish_and_agree(state, r)) {
    launch(store, JOB_OF(coarsen_quantity, ((block){0, 0, frame.width, local->rows}), a));
    copy_bytes(store, rows + width * (size_t)local->first_row, a.sums, own_bytes);
    share_sum(state->ranks, &rows->sum, 2 * width * (size_t)local->grid.ny);
    for (size_t n = 0; n < width * (size_t)frame.height; n++) {
      weighted_sum all = {0, 0};
      for (int j = 0; j < height; j++)
        all = with_row(all, rows[(n / width * (size_t)height + (size_t)j) * width + n % width]);
      means[n] = mean_of_block(all);
    }
  }
  free(rows);
}

bool coarsen_quantities(flow_state *state, const quantity_list *list, tile cells, tile frame,
                        float *means, report *r) {
  storage *store = &state->storage;
  const size_t count = (size_t)frame.width * (size_t)frame.height,
               bytes = count * (size_t)list->count * sizeof *means;
  const evaluation e = prepare_quantities(state);
  float *there = state->ranks->count == 1 ? scratch_array(store, bytes) : NULL;
  for (int n = 0; n < list->count && is_clean(r); n++) {
    const coarsen_quantity_arguments a = {e, list->items[n].code, cells,
                                          strcmp(list->items[n].name, "solid") != 0,
                                          there ? there + (size_t)n * count : NULL};
    if (state->ranks->count > 1)
      coarsen_among_ranks(state, a, frame, means + (size_t)n * count, r);
    else if (there)
      launch(store, JOB_OF(coarsen_quantity, ((block){0, 0, frame.width, frame.height}), a));
  }
  if (there)
    copy_bytes(store, means, there, bytes);
  return finish_and_agree(state, r);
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
