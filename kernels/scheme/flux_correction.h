// First-order flux correction, for a step that has left cells unphysical (Lemaster and
// Stone 2009). It goes in passes.
//
//   1. An inspection marks the bad cells, and measures the signal speed anew.
//   2. The step is taken again round each mark, from the same old planes, with HLL at first
//      order on the marked cells' faces. Both cells of a face see that flux, so it still conserves.
//
// A neighbour may turn bad in its turn, and is marked in the next pass. Marks depend only on the
// cells' values, so no tile or rank count changes the result.
#ifndef FLOWINIT_SCHEME_FLUX_CORRECTION_H
#define FLOWINIT_SCHEME_FLUX_CORRECTION_H

#include "grid/cells.h"
#include "grid/shapes.h"
#include "scheme/time_step.h"

// `after` is the clock that the step wrote. Inspections only ever raise its `correction_passes`.
INLINE bool may_have_faults(step_clock after, int pass) {
  return pass == 0 ? status_of(after) == STEP_UNPHYSICAL : after.correction_passes >= pass;
}

INLINE bool needs_inspection(const context *ctx) {
  return may_have_faults(ctx->patch.clock[1], ctx->substep.pass);
}

// Where more than the march has worked on its results, no part of them can be kept.
INLINE bool corrects_locally(const context *ctx) {
  return ctx->substep.is_correction && !TERMS(ctx).has_bodies && ctx->model.scheme == SCHEME_MUSCL;
}

// Marks reach a cell beyond each side, so that both copies of a shared face agree. The cut cells
// reach further into another rank.
INLINE int reach_of_marks(const context *ctx, side which) {
  return ctx->patch.grid.ny == 1                                         ? 0
         : TERMS(ctx).has_bodies && ctx->patch.sides[which] == SIDE_RANK ? ctx->patch.ghost_depth
                                                                         : 1;
}

INLINE block inspected_cells(const context *ctx) {
  const block cells = {-1, -reach_of_marks(ctx, BOTTOM), ctx->patch.grid.nx + 2,
                       reach_of_marks(ctx, BOTTOM) + ctx->patch.rows + reach_of_marks(ctx, TOP)};
  return cells;
}

typedef no_arguments mark_faults_arguments;

INLINE void mark_faults(const context *ctx, const no_arguments *a, int i, int j) {
  (void)a;
  const int pass = ctx->substep.pass, column = column_inside(ctx, i), row = row_inside(ctx, j);
  const real speed = limiting_speed_at(ctx, &ctx->patch.results, cell_offset(ctx, column, row));
  cell_mark *mark = ctx->substep.marks + cell_offset(ctx, i, j);
  step_clock *after = ctx->patch.clock + 1;
  const bool was_marked = pass > 0 && *mark, is_new = !was_marked && !(speed < (real)INFINITY);
  if (pass == 0 || is_new)
    *mark = is_new;
  raise_to(&after->speed, speed);
  if (is_new)
    raise_to(&after->correction_passes, pass + 1);
  if (is_new && i == column && j >= 0 && j < ctx->patch.rows)
    count_one(&after->corrected_cells);
}

#endif
