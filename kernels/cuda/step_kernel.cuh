// The kernel of a step and of its repair. A warp marches up a strip of its block's tile.
#ifndef FLOWINIT_STEP_KERNEL_CUH
#define FLOWINIT_STEP_KERNEL_CUH

#include "march/muscl.h"
#include "physics/repair.h"
#include "tiles.cuh"

namespace {

constexpr int STRIP = WARP * LANE_COUNT - 2 * MUSCL_GHOST_DEPTH;
constexpr int ROWS_AHEAD = 3;

struct step_job {
  subdomain sub;
  gas g;
  molar_masses masses;
  planes p;
  scheme s;
  step_clock *clock;
  span rows;
  tile shape;
  const cell_mark *marks; // these two in a repair
  int round;
};

DEVICE void take_round(march &m, march_features f, march_stage stage, bool is_last, row_memory &old,
                       lanes fastest) {
  row_memory next = {};
  row_work work;
  march_row(&m, f, stage, is_last, &old, &next, &work, fastest);
  old = next;
}

// The rounds at each end of the strip stand apart, so that the loop between them has no branch.
template <int UNROLLED>
DEVICE real march_peeled(march &m, march_features f, int height) {
  row_memory old = {};
  lanes fastest;

  start_march(&m, f, &old, fastest);
  UNROLL for (int stage = READING; stage < UPDATING; stage++) {
    take_round(m, f, (march_stage)stage, false, old, fastest);
  }
#pragma unroll UNROLLED
  for (int n = 1; n < height; n++) {
    // A thread holds a quarter of a 32-byte sector, so four can share out the four planes.
    prefetch(value_at(m.planes, threadIdx.x % STATE_SIZE, m.at + ROWS_AHEAD * m.stride),
             n + ROWS_AHEAD <= height + 1);
    if (f.carried > 0)
      prefetch(
          value_at(m.planes, carried_field(threadIdx.x % f.carried), m.at + ROWS_AHEAD * m.stride),
          n + ROWS_AHEAD <= height + 1);
    take_round(m, f, UPDATING, false, old, fastest);
  }
  take_round(m, f, UPDATING, true, old, fastest);
  return greater(fastest[0], fastest[LANE_COUNT - 1]);
}

// A fifth of the code, for a kernel that has every feature.
DEVICE real march_in_one_loop(march &m, march_features f, int height) {
  row_memory old = {};
  lanes fastest;
  start_march(&m, f, &old, fastest);
#pragma unroll 1
  for (int round = 0, rounds = rounds_for(height); round < rounds; round++)
    take_round(m, f, stage_of_round(round), round + 1 == rounds, old, fastest);
  return greater(fastest[0], fastest[LANE_COUNT - 1]);
}

DEVICE bool touches_a_mark(const march &m, int height) {
  cell_mark any = 0;
  for (int row = -1; row <= height; row++)
    EACH_CELL(m.cells, 0, 0) { any |= mark_at(&m, n, 0, row - FIRST_MARCHED_ROW); }
  return __any_sync(WHOLE_WARP, any);
}

// A Variant fixes some of the features, or next to none if it IS_GENERAL. Its THREADS are what a
// multiprocessor should hold at once, and so set the registers per thread.
template <typename Variant>
__global__ void __launch_bounds__(Variant::THREADS)
    step_kernel(const __grid_constant__ step_job job) {
  const march_features f = Variant::fixed(features_of(&job.sub, &job.s, job.marks));
  const int nx = job.sub.grid.nx;
  const int tile_start = blockIdx.x * job.shape.width,
            start = tile_start + threadIdx.x / WARP * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + job.shape.width), nx);
  const int first = tile_row() * job.shape.height,
            height = least_int(job.shape.height, job.rows.count - first);
  const int i = start - MUSCL_GHOST_DEPTH + threadIdx.x % WARP * LANE_COUNT;

  await_earlier_kernel();
  const step_clock now = *job.clock;
  step_clock *after = job.clock + 1;
  if (!(f.repairs ? needs_repair(after, job.round) : is_running(now, &job.s)) || start >= stop ||
      height <= 0)
    return;
  const step_plan plan = plan_step(now, &job.sub, &job.s);
  if (first == 0 && i == -MUSCL_GHOST_DEPTH) {
    after->time = plan.end;
    if (f.repairs)
      after->speed = 0; // for the next inspection to raise
  }

  // Threads past the ghost cells reread their last columns.
  const int column = least_int(i, (nx + MUSCL_GHOST_DEPTH - 1) / LANE_COUNT * LANE_COUNT);
  march m = {&job.p,
             job.marks,
             job.g,
             &job.masses,
             (real)plan.dt_over_dx,
             (real)plan.dt_over_dy,
             {i < start ? 0 : stop - i},
             cell_offset(&job.sub, 0, 1),
             cell_offset(&job.sub, column, job.rows.first + first + FIRST_MARCHED_ROW)};
  if (f.repairs && !touches_a_mark(m, height))
    return;
  const real fastest = Variant::IS_GENERAL ? march_in_one_loop(m, f, height)
                                           : march_peeled<Variant::UNROLLED>(m, f, height);
  if (!f.repairs)
    raise_to_warp_maximum(&after->speed, fastest);
}

} // namespace

#endif
