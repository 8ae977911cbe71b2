// The kernel of a stage of a step, or of its repair. A warp marches up a strip of its block's tile.
#ifndef FLOWINIT_STEP_KERNEL_CUH
#define FLOWINIT_STEP_KERNEL_CUH

#include "march/round.h"
#include "physics/repair.h"
#include "tiles.cuh"

namespace {

constexpr int ROWS_AHEAD = 3;

// The columns on each side of a strip that only feed it, and those that it produces.
constexpr __host__ __device__ int margin_of(scheme_kind kind) {
  return kind == SCHEME_WENO5 ? 2 + LANE_COUNT : 2;
}
constexpr __host__ __device__ int strip_of(scheme_kind kind) {
  return WARP * LANE_COUNT - 2 * margin_of(kind);
}

struct step_job {
  subdomain sub;
  gas g;
  molar_masses masses;
  planes p;
  scheme s;
  step_clock *clock;
  span rows;
  tile shape;
};

MARCH void take_round(march &m, march_features f, march_phase phase, bool is_last,
                      march_memory &memory) {
  turn_ring(memory.cells);
  turn_ring(memory.rises);
  turn_ring(memory.faced);
  turn_ring(memory.at_start.rows);
  turn_ring(memory.at_start.across_y);
  turn_ring(memory.at_fluxes.rows);
  turn_ring(memory.at_fluxes.across_y);
  round_work work;
  march_row(&m, f, phase, is_last, &memory, &work);
}

// A thread holds a quarter of a 32-byte sector, so four can share out four planes.
MARCH void prefetch_rows(const march &m, march_features f, int rows_left) {
  const int rows = ROWS_AHEAD + lookahead(f) - 1;
  const ptrdiff_t at = m.at + rows * m.stride;
  const bool wanted = ROWS_AHEAD <= rows_left + 1;
  prefetch(value_at(m.planes, threadIdx.x % STATE_SIZE, at), wanted);
  if (f.carried > 0)
    prefetch(value_at(m.planes, carried_field(threadIdx.x % max(f.carried, 1)), at), wanted);
  if (f.has_bodies)
    prefetch(m.subdomain->bodies.map + m.at + m.stride, true);
  if (is_later_stage(&m, f))
    prefetch(value_at(&m.scheme->start, threadIdx.x % STATE_SIZE, m.at), true);
}

// The rounds at each end of the strip stand apart, so that the loop between them has no branch.
MARCH void march_peeled(march &m, march_features f, int height, march_memory &memory) {
  UNROLL for (int round = 0; round < rounds_before_updating(f); round++) {
    take_round(m, f, phase_of_round(f, round), false, memory);
  }
#pragma unroll march_features::UNROLLED
  for (int n = 1; n < height; n++) {
    prefetch_rows(m, f, height - n);
    take_round(m, f, UPDATING, false, memory);
  }
  take_round(m, f, UPDATING, true, memory);
}

// A quarter of the code, and of the time to compile it.
MARCH void march_in_one_loop(march &m, march_features f, int height, march_memory &memory) {
#pragma unroll 1
  for (int round = 0, rounds = rounds_before_updating(f) + height; round < rounds; round++) {
    if (round + 1 < rounds)
      prefetch_rows(m, f, rounds - 1 - round);
    take_round(m, f, phase_of_round(f, round), round + 1 == rounds, memory);
  }
}

MARCH void march_strip(march &m, march_features f, int height, step_clock *after) {
  march_memory memory = {};
  start_march(&m, f, &memory);
  if constexpr (march_features::UNROLLED > 0)
    march_peeled(m, f, height, memory);
  else
    march_in_one_loop(m, f, height, memory);
  if (measures_speed(m.subdomain, m.scheme))
    raise_to_warp_maximum(&after->speed,
                          greater(memory.fastest[0], memory.fastest[LANE_COUNT - 1]));
}

MARCH bool touches_a_mark(const march &m, march_features f, int height) {
  cell_mark any = 0;
  for (int row = -1; row <= height; row++)
    EACH_CELL(m.cells, 0, 0) { any |= mark_at(&m, n, 0, row - first_marched_row(f)); }
  return __any_sync(WHOLE_WARP, any);
}

// A Variant fixes some of the features. Its THREADS are what a multiprocessor should hold at once,
// and so set the registers per thread.
template <typename Variant>
__global__ void __launch_bounds__(Variant::THREADS)
    step_kernel(const __grid_constant__ step_job job) {
  constexpr int STRIP = strip_of(Variant::scheme), MARGIN = margin_of(Variant::scheme);
  const Variant f(features_of(&job.sub, &job.s));
  const int nx = job.sub.grid.nx;
  const int tile_start = blockIdx.x * job.shape.width,
            start = tile_start + threadIdx.x / WARP * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + job.shape.width), nx);
  const int first = tile_row() * job.shape.height,
            height = least_int(job.shape.height, job.rows.count - first);
  const int i = start - MARGIN + threadIdx.x % WARP * LANE_COUNT,
            j = job.rows.first + first + first_marched_row(f);

  await_earlier_kernel();
  const step_clock now = *job.clock;
  step_clock *after = job.clock + 1;
  if (!(f.repairs ? needs_repair(after, job.s.round) : is_running(now, &job.s)) || start >= stop ||
      height <= 0)
    return;
  const step_plan plan = plan_step(now, &job.sub, &job.s);
  if (first == 0 && i == -MARGIN) {
    after->time = plan.end;
    if (f.repairs)
      after->speed = 0; // for the next inspection to raise
  }

  // Threads past the ghost cells reread their last columns.
  const int column = least_int(i, (nx + lookahead(f)) / LANE_COUNT * LANE_COUNT);
  march m = {&job.sub,
             &job.s,
             &job.p,
             job.g,
             &job.masses,
             (real)plan.dt,
             (real)plan.dt_over_dx,
             (real)plan.dt_over_dy,
             {i < start ? 0 : stop - i},
             cell_offset(&job.sub, 0, 1),
             cell_offset(&job.sub, column, j),
             i,
             j};
  if (f.repairs && !repairs_everywhere(&job.sub, &job.s) && !touches_a_mark(m, f, height))
    return;
  march_strip(m, f, height, after);
}

} // namespace

#endif
