// Starting a flow from that on another grid.
#ifndef FLOWINIT_MULTIGRID_START_H
#define FLOWINIT_MULTIGRID_START_H

#include "multigrid/volumes.h"

// Each volume's conserved variables; or what they have gained on those in `less`.
typedef struct {
  double *packed;
  const double *less;
} pack_flow_arguments;

INLINE void pack_flow(const context *ctx, const pack_flow_arguments *a, int i, int j) {
  const cell_gas c = gas_of_cell(ctx, i, j);
  for (int n = 0; n < c.count; n++) {
    const cell_values u = values_of_cell(ctx, &ctx->patch.planes, offset_of_volume(c, n));
    const ptrdiff_t first =
        number_of_volume(ctx, c, n) * (STATE_SIZE + scalar_count(mixture_at(ctx)));
    EACH_CONSERVED(mixture_at(ctx)) {
      a->packed[first + v] = u.value[v] - (a->less ? a->less[first + v] : 0);
    }
  }
}

typedef struct {
  transfer weights;
  const double *packed;
} prolong_flow_arguments;

INLINE void prolong_flow(const context *ctx, const prolong_flow_arguments *a, int i, int j) {
  const cell_gas c = gas_of_cell(ctx, i, j);
  for (int n = 0; n < c.count; n++) {
    double means[CONSERVED_VALUES];
    if (take_means(a->weights, number_of_volume(ctx, c, n), a->packed,
                   STATE_SIZE + scalar_count(mixture_at(ctx)), CONSERVED_VALUES, means))
      EACH_CONSERVED(mixture_at(ctx)) {
        *value_at(&ctx->patch.planes, conserved_field(v), offset_of_volume(c, n)) = (real)means[v];
      }
  }
  follow_pieces(ctx, &ctx->patch.planes, c);
}

#endif
