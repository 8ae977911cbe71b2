// Evaluating quantities on the device. Only their values cross to the host.
#ifndef FLOWINIT_QUANTITIES_H
#define FLOWINIT_QUANTITIES_H

#include "state.h"

// Collective. Must come before quantities of the state as it stands are evaluated.
evaluation prepare_quantities(flow_state *);

// Collective. The same for the planes after a step of a batch, which leads to `clock`.
evaluation prepare_quantities_in_batch(flow_state *, const planes *, const step_clock *clock);

// In each cell of a block of the patch, packed. This involves no other rank.
void evaluate_block(flow_state *, const evaluation *, span code, block, double *values);

// Collective. The mean over each bin, on every rank.
void average_over_bins(flow_state *, const evaluation *, span code, binning, double *means);

// Collective. As fields/coarsening.h tells, over blocks of so many `cells`: a `frame` of means for
// each quantity in turn, on every rank.
bool coarsen_quantities(flow_state *, const quantity_list *, tile cells, tile frame, float *means,
                        report *);

// Each reduction of every row in turn. The arrays are on the device.
void queue_reductions(flow_state *, const planes *, const evaluation *, const quantity_reduction *,
                      int count, double *row_results);

// Collective. Reduces a result for each of the patch's rows, for each of `count` lists of them,
// with those of the other ranks. List n is reduced as reductions[n % reduction_count] says. Sums
// become integrals.
void reduce_down_rows(const flow_state *, const quantity_reduction *reductions, int reduction_count,
                      const double *row_results, int count, double *results, report *);

#endif
