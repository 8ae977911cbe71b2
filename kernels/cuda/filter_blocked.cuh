// Temporal blocking of the filter: several passes in one sweep through memory.
//
// A line of threads marches up a strip, each with two rows of CELLS columns for every pass in
// registers. A row read from memory falls through all the passes, and comes out of each one row
// further south and one column further west. So a thread needs columns from its west alone, and
// the strip's first 2 * PASSES columns go wrong and are dropped.
#include "cuda/filter.cuh"
#include "cuda/filter_edge.cuh"

constexpr bool JOINS_WARPS = joins_warps(WIDE);

// One instruction, where row_of() takes five, if `pitch` comes as a parameter of its own.
INLINE real *rows_above(real *cell, unsigned pitch, unsigned rows) {
  return (real *)((char *)cell + (size_t)rows * pitch);
}

struct pass_pipeline {
  // Where registers run short, the older row's west columns are shuffled in again, not kept.
  static constexpr bool FORGETS = PASSES * sizeof(real) > 48;
  static_assert(!(FORGETS && JOINS_WARPS), "a shuffle cannot cross the edge of a warp");
  blocked_row south[PASSES], middle[PASSES];

  // Takes a pass's newest row, and leaves in its place the smoothed row below it. Where warps
  // are joined, the row must come with its west columns.
  __device__ __forceinline__ void smooth(int pass, blocked_row &north) {
    if (FORGETS)
      shuffle_west_columns(south[pass]);
    if (FORGETS && pass < 2) // just enough more to leave nothing spilled
      shuffle_west_columns(middle[pass]);
    if (!JOINS_WARPS)
      shuffle_west_columns(north);
    real result[CELLS];
    UNROLL for (int n = 0; n < CELLS; n++) result[n] =
        smoothed(KIND, &south[pass][n + 1], &middle[pass][n + 1], &north[n + 1]);
    UNROLL for (int n = 0; n < 2 + CELLS; n++) {
      south[pass][n] = middle[pass][n];
      middle[pass][n] = north[n];
    }
    UNROLL for (int n = 0; n < CELLS; n++) north[2 + n] = result[n];
  }
};

// With joined warps a block is one strip. Otherwise each warp is one, and threadIdx.y counts them.
ENTRY(sweep_arguments, FILTER_WARPS *WARP) {
  const tile shape = at.shape;
  const unsigned pitch = at.pitch;
  static_assert(PASSES <= 2 * edge_exchange::RUN_LENGTH, "a batch must fit the exchange");
  // A batch's rows go down the pipeline STAGGER passes apart, so that one __syncwarp() serves
  // several. These distances are the fastest measured.
  constexpr int STAGGER = JOINS_WARPS ? 4 : PASSES;
  constexpr int LOADED_AHEAD = pass_pipeline::FORGETS ? 1 : BATCH;
  constexpr int PREFETCHED_AHEAD = IS_SINGLE ? 5 : 6;

  const int warps = blockDim.x / WARP, lane = threadIdx.x % WARP;
  const int strip = blocked_strip(PASSES, warps, WIDE);
  const int tile_start = blockIdx.x * shape.width, start = tile_start + threadIdx.y * strip;
  const int stop =
      least_int(least_int(start + strip, tile_start + shape.width), ctx->patch.grid.nx);
  const int first = tile_row() * shape.height,
            end = least_int(first + shape.height, ctx->patch.rows);
  if (start >= stop || first >= end)
    return;

  const int i = start - aligned_up(2 * PASSES, WIDE) + threadIdx.x * CELLS; // after the last pass
  real *input[CELLS], *output = row_of(a.to, ctx->patch.pitch, first) + i;
  asm("" : "+l"(output));        // or it is worked out anew at each store, behind a branch
  unsigned height[CELLS / WIDE]; // of what this thread stores
  UNROLL for (int n = 0; n < CELLS; n++) input[n] =
      row_of(a.from, ctx->patch.pitch, -PASSES) +
      column_inside(ctx, least_int(i + n, stop) + PASSES);
  UNROLL for (int n = 0; n < CELLS; n += WIDE) height[n / WIDE] =
      i + n >= start && i + n < stop ? end - first : 0;

  const auto input_row = [&](int j) {
    return PASSES + row_inside(ctx, max(first - PASSES, least_int(j, end + PASSES - 1)));
  };
  const auto load = [&](real(&row)[CELLS], int up) {
    UNROLL for (int n = 0; n < CELLS; n++) row[n] = __ldg(rows_above(input[n], pitch, up));
  };
  // Whole packs keep branches out of the loop. The last may spill into the row's padding.
  const auto store = [&](const blocked_row &row, unsigned up) {
    UNROLL for (int n = 0; n < CELLS; n += WIDE) {
      if (up < height[n / WIDE])
        store_streaming(rows_above(output, pitch, up) + n, &row[2 + n]);
    }
  };

  pass_pipeline passes = {};
  edge_exchange edges;
  real loaded[LOADED_AHEAD][CELLS];
  int j = first - PASSES - (JOINS_WARPS ? threadIdx.x / WARP * BATCH : 0); // see `edge_exchange`
  UNROLL for (int n = 0; n < LOADED_AHEAD; n++) load(loaded[n], input_row(j + n));
  for (int left = batch_count(PASSES, warps, end - first); left > 0; left--) {
    const int coming = input_row(j + lane); // each lane finds one row for all
    blocked_row rows[BATCH];
    UNROLL for (int step = 0; step < PASSES + (BATCH - 1) * STAGGER; step++) {
      UNROLL for (int r = 0; r < BATCH; r++) {
        const int pass = step - r * STAGGER;
        if (pass == 0) {
          UNROLL for (int n = 0; n < CELLS; n++) rows[r][2 + n] = loaded[r % LOADED_AHEAD][n];
          load(loaded[r % LOADED_AHEAD], __shfl_sync(WHOLE_WARP, coming, r + LOADED_AHEAD));
          const int later = __shfl_sync(WHOLE_WARP, coming, r + PREFETCHED_AHEAD);
          prefetch(rows_above(input[0], pitch, later), true);
        }
        if (JOINS_WARPS && pass >= 0 && pass < PASSES)
          edges.send(r, pass, rows[r]);
      }
      if (JOINS_WARPS)
        __syncwarp();
      UNROLL for (int r = 0; r < BATCH; r++) {
        const int pass = step - r * STAGGER;
        if (pass < 0 || pass >= PASSES)
          continue;
        if (JOINS_WARPS)
          edges.receive(r, pass, rows[r]);
        passes.smooth(pass, rows[r]);
        if (pass == PASSES - 1)
          store(rows[r], j + r - PASSES - first);
      }
    }
    j += BATCH;
    if (JOINS_WARPS)
      edges.end_batch();
  }
}
