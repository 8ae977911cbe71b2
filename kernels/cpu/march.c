// A stage of a step, or of its correction. A task marches up its tile.
#include "cpu/tiles.h"
#include "march/row.h"
#include "scheme/flux_correction.h"

static bool touches_a_mark(const context *ctx, block cells) {
  cell_mark any = 0;
  for (int j = cells.j - 1; j <= cells.j + cells.height; j++)
    for (int i = cells.i - 1; i <= cells.i + cells.width; i++)
      any |= ctx->substep.marks[cell_offset(ctx, i, j)];
  return any;
}

VECTORIZED static void IN_PRECISION(march_tile)(const void *given, block cells) {
  const context *ctx = given;
#define FROM_MODEL(type, name) ctx->model.name,
  march_features f = {MODEL_TERMS(FROM_MODEL) MODEL_METHOD(FROM_MODEL) ctx->substep.is_correction};
  f.has_bodies = is_near_bodies(ctx, cells, 0, 1);
  if (corrects_locally(ctx) && !touches_a_mark(ctx, cells))
    return;

  const int j = cells.j + first_marched_row(f);
  const step_plan plan = plan_step(*ctx->patch.clock, ctx);
  march m;
  place_march(&m, f, ctx, plan, (strip){cells.width}, cells.i, j);
  march_memory memory;
  row_work work;
  start_march(&m, f, &memory);
  for (int row_number = 0, row_count = rows_before_updating(f) + cells.height;
       row_number < row_count; row_number++)
    march_row(&m, f, phase_of_row(f, row_number), row_number + 1 == row_count, &memory, &work);
  report_limits(&m, f, plan, &memory.limits);
}

tile IN_PRECISION(cpu_march)(device *d, const context *ctx, const job *j) {
  const tile shape = corrects_locally(ctx) ? (tile){62, 8} : tile_or(d, j, (tile){MAX_STRIP, 128});
  if (!takes_step(ctx))
    return shape;
  wind_next_clock(ctx, plan_step(*ctx->patch.clock, ctx));
  return for_each_tile(d, j->cells, shape, IN_PRECISION(march_tile), ctx);
}
