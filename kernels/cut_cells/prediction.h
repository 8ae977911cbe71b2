// Hancock's predictor, which takes a piece's state to the middle of the step.
#ifndef FLOWINIT_CUT_CELLS_PREDICTION_H
#define FLOWINIT_CUT_CELLS_PREDICTION_H

#include "cut_cells/limiting.h"
#include "scheme/advection.h"
#include "scheme/muscl_hancock.h"

// `ratio` is the step over the spacing, and `increments` are the sources' in it.
INLINE primitive predicted_flow(const context *ctx, const cut_piece *p, const cell_values *u,
                                primitive w, primitive x, primitive y, gradient gravity, real ratio,
                                const cell_values *increments) {
  const gas g = gas_of_values(ctx, u);
  const real specific_volume = reciprocal(u->value[DENSITY]);
  const primitive zero = {0, 0, 0, 0};
  primitive source =
      TERMS(ctx).sourced ? predictor_source_of(g, w, specific_volume, flow_of(increments)) : zero;
  if (TERMS(ctx).is_axisymmetric)
    source = spread_about_axis(g, w, (real)(0.5 * p->per_radius), ratio, source);
  source.velocity_x += (real)0.5 * ratio * gravity.x;
  source.velocity_y += (real)0.5 * ratio * gravity.y;
  return predict_faces(g, w, specific_volume, along(zero, (real)0.5, x), along(zero, (real)0.5, y),
                       ratio, ratio, &source)
      .centre;
}

// A reaction must not take a face past 0 or 1. Nor may it leave the rest of a pool there, which
// need not react alike. Returns what is left of its change, and scales the slope to fit.
INLINE real bounded_reaction(const cut_piece *p, real value, real change, gradient *slope) {
  const real ahead = greater(change < 0 ? value : 1 - value, 0),
             behind = greater(change < 0 ? 1 - value : value, 0);
  const real kept = within(p->kept < 1 ? (real)0.25 * lesser(ahead, behind) : ahead, change);
  *slope = scaled_gradient(share_within(ahead - magnitude(kept), ahead), *slope);
  return kept;
}

INLINE void predict_scalars(const context *ctx, const cut_piece *p, const cell_values *u,
                            const cell_values *own, real ratio, const cell_values *increments,
                            piece_work *work) {
  const gas_mixture *m = mixture_at(ctx);
  EACH_SCALAR_OF(m) {
    const int v = STATE_SIZE + k;
    real value = own->value[v];
    gradient slope = work->of[v].slope;
    if (is_tracer(m, v) && is_sourced(TERMS(ctx).sourced, v)) {
      const real change = (real)0.5 *
                          fused(-value, increments->value[DENSITY], increments->value[v]) *
                          reciprocal(u->value[DENSITY]);
      const bool is_bounded =
          ctx->model.reacting >> k & 1 && magnitude(value - (real)0.5) < (real)0.501;
      value += is_bounded ? bounded_reaction(p, value, change, &slope) : change;
    }
    work->of[v].slope = slope;
    work->of[v].centre =
        fused((real)-0.5 * ratio,
              own->value[W_VELOCITY_X] * slope.x + own->value[W_VELOCITY_Y] * slope.y, value);
  }
}

#endif
