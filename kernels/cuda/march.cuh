// A stage of a step, or of its correction. A warp marches up a strip of its block's tile.
//
// MOST_THREADS are what a multiprocessor should hold at once, and so set the registers per thread.
// The loop over the rows is unrolled UNROLLED times; at 0 it has no peeled ends either.
#include "cuda/warps.cuh"
#include "march/row.h"
#include "scheme/flux_correction.h"

constexpr int ROWS_AHEAD = 3, UNROLLED_ROWS = UNROLLED > 0 ? UNROLLED : 1;

INLINE void take_row(march &m, march_features f, march_phase phase, bool is_last,
                     march_memory &memory) {
  turn_ring(memory.cells);
  turn_ring(memory.y_differences);
  turn_ring(memory.faced);
  turn_ring(memory.slow);
  turn_ring(memory.at_start.rows);
  turn_ring(memory.at_start.across_y);
  turn_ring(memory.at_fluxes.rows);
  turn_ring(memory.at_fluxes.across_y);
  row_work work;
  march_row(&m, f, phase, is_last, &memory, &work);
}

// A thread holds a quarter of a 32-byte sector, so four can share out four planes.
INLINE void prefetch_rows(const march &m, march_features f, int rows_left) {
  const int rows = ROWS_AHEAD + lookahead(f) - 1;
  const ptrdiff_t at = m.at + rows * m.stride;
  const bool wanted = ROWS_AHEAD <= rows_left + 1;
  prefetch(value_at(&m.ctx->patch.planes, threadIdx.x % STATE_SIZE, at), wanted);
  if (f.scalars > 0)
    prefetch(value_at(&m.ctx->patch.planes, scalar_field(threadIdx.x % max(f.scalars, 1)), at),
             wanted);
  if (f.has_bodies)
    prefetch(m.ctx->patch.bodies.map + m.at + m.stride, !m.is_far);
  UNROLL for (int first = 0; first < f.factor_planes; first += 4) {
    const int plane = first + threadIdx.x % min(4, max(f.factor_planes - first, 1));
    prefetch(m.ctx->patch.factor_planes + plane * m.ctx->patch.factor_plane_size + at - m.stride,
             wanted);
  }
  if (is_later_stage(&m, f))
    prefetch(value_at(&m.ctx->patch.start, threadIdx.x % STATE_SIZE, m.at), true);
}

// The rows at each end of the strip stand apart, so that the loop between them has no branch.
INLINE void march_peeled(march &m, march_features f, int height, march_memory &memory) {
  UNROLL for (int row_number = 0; row_number < rows_before_updating(f); row_number++) {
    take_row(m, f, phase_of_row(f, row_number), false, memory);
  }
#pragma unroll(UNROLLED_ROWS)
  for (int n = 1; n < height; n++) {
    prefetch_rows(m, f, height - n);
    take_row(m, f, UPDATING, false, memory);
  }
  take_row(m, f, UPDATING, true, memory);
}

// A quarter of the code, and of the time to compile it.
INLINE void march_in_one_loop(march &m, march_features f, int height, march_memory &memory) {
#pragma unroll 1
  for (int row_number = 0, row_count = rows_before_updating(f) + height; row_number < row_count;
       row_number++) {
    if (row_number + 1 < row_count)
      prefetch_rows(m, f, row_count - 1 - row_number);
    take_row(m, f, phase_of_row(f, row_number), row_number + 1 == row_count, memory);
  }
}

INLINE bool touches_a_mark(const march &m, march_features f, int height) {
  cell_mark any = 0;
  for (int row = -1; row <= height; row++)
    EACH_CELL(m.cells, 0, 0) { any |= mark_at(&m, n, 0, row - first_marched_row(f)); }
  return __any_sync(WHOLE_WARP, any);
}

ENTRY(no_arguments, MOST_THREADS) {
  const march_features f = {};
  constexpr int STRIP = march_strip(f.scheme, WIDE), MARGIN = march_margin(f.scheme, WIDE);
  const int nx = ctx->patch.grid.nx, tile_start = blockIdx.x * at.shape.width;
  const int start = tile_start + threadIdx.x / WARP * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + at.shape.width), nx);
  const int first = tile_row() * at.shape.height,
            height = least_int(at.shape.height, at.cells.height - first);
  const int i = start - MARGIN + threadIdx.x % WARP * LANE_COUNT;
  // The next kernel waits only for this one. So a spare block waits for any that it runs beside.
  if (f.has_bodies && at.runs_beside && (height > 0 || blockIdx.x > 0))
    admit_next_kernel();
  else
    await_earlier_kernel();
  if (!takes_step(ctx) || start >= stop || height <= 0)
    return;
  const step_plan plan = plan_step(*ctx->patch.clock, ctx);
  if (first == 0 && i == -MARGIN)
    wind_next_clock(ctx, plan);

  // Threads past the ghost cells reread their last columns.
  march m;
  place_march(&m, f, ctx, plan, {i < start ? 0 : stop - i},
              least_int(i, (nx + lookahead(f)) / LANE_COUNT * LANE_COUNT),
              at.cells.j + first + first_marched_row(f));
  m.i = i;
  m.is_far = f.has_bodies &&
             !in_any_lane(is_near_bodies(ctx, {start, at.cells.j + first, stop - start, height},
                                         threadIdx.x % WARP, WARP));
  if (f.is_correction && corrects_locally(ctx) && !touches_a_mark(m, f, height))
    return;
  march_memory memory = {};
  start_march(&m, f, &memory);
  if (UNROLLED > 0)
    march_peeled(m, f, height, memory);
  else
    march_in_one_loop(m, f, height, memory);
  report_limits(&m, f, plan_step(*ctx->patch.clock, ctx), &memory.limits);
}
