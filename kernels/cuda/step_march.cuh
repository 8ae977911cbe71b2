// One Euler step in one sweep through memory.
//
// A warp marches up a strip, CELLS columns to a lane. What the next row needs stays in registers,
// and what the next column needs goes by shuffle. The outer two columns only feed the others.
#ifndef FLOWINIT_CUDA_STEP_MARCH_CUH
#define FLOWINIT_CUDA_STEP_MARCH_CUH

#include "physics/cells.h"
#include "physics/muscl_hancock.h"
#include "physics/time_step.h"
#include "tiles.cuh"

namespace {

constexpr int ROWS_AHEAD = 3, UNROLLED = IS_SINGLE ? 1 : 2;

constexpr __host__ __device__ int step_strip(int cells) {
  return WARP * cells - 2 * MUSCL_GHOST_DEPTH;
}

// For `primitive` and `conserved`: the value in the next lane to the east (+1) or west (-1).
template <int DIRECTION, typename State>
DEVICE State from_lane(State mine) {
  const auto fetch = [](real value) {
    return DIRECTION > 0 ? __shfl_down_sync(WHOLE_WARP, value, 1)
                         : __shfl_up_sync(WHOLE_WARP, value, 1);
  };
  const auto [a, b, c, d] = mine;
  return {fetch(a), fetch(b), fetch(c), fetch(d)};
}

template <int CELLS, typename State>
DEVICE State east_of(const State (&row)[CELLS], int n) {
  return n + 1 < CELLS ? row[(n + 1) % CELLS] : from_lane<+1>(row[0]);
}

template <int CELLS, typename State>
DEVICE State west_of(const State (&row)[CELLS], int n) {
  return n > 0 ? row[(n + CELLS - 1) % CELLS] : from_lane<-1>(row[CELLS - 1]);
}

#define EACH_CELL UNROLL for (int n = 0; n < CELLS; n++)

template <flux_kind FLUX, limiter_kind LIMITER, int CELLS>
struct march {
  const planes &p;
  const gas g;
  const real dt_over_dx, dt_over_dy;
  const ptrdiff_t stride;
  const int room; // how many of this lane's columns it produces
  ptrdiff_t at;   // this lane's first cell in the row being predicted

  conserved loaded[CELLS]; // the row above it
  primitive states[CELLS]; // the row itself
  real specific_volumes[CELLS];
  primitive rise[CELLS];  // from the row below to it
  primitive north[CELLS]; // of the row below, as are the next two
  conserved sideways[CELLS], from_below[CELLS];
  real fastest;

  __device__ __forceinline__ void load(conserved (&row)[CELLS], ptrdiff_t offset) const {
    pack<CELLS> v[STATE_SIZE];
    UNROLL for (int f = 0; f < STATE_SIZE; f++) v[f] =
        *(const pack<CELLS> *)value_at(&p, f, offset);
    EACH_CELL row[n] = {v[0].value[n], v[1].value[n], v[2].value[n], v[3].value[n]};
  }

  // A pack that holds the row's last cell may spill into the ghost cells, which are filled anew
  // each step.
  __device__ __forceinline__ void store(const conserved (&row)[CELLS], ptrdiff_t offset) const {
    pack<CELLS> v[STATE_SIZE];
    EACH_CELL {
      v[0].value[n] = row[n].density;
      v[1].value[n] = row[n].momentum_x;
      v[2].value[n] = row[n].momentum_y;
      v[3].value[n] = row[n].energy;
    }
    if (room > 0)
      UNROLL for (int f = 0; f < STATE_SIZE; f++) *
          (pack<CELLS> *)value_at(&p, STATE_SIZE + f, offset) = v[f];
  }

  __device__ __forceinline__ void start() {
    conserved below[CELLS], row[CELLS];
    load(below, at - stride);
    load(row, at);
    load(loaded, at + stride);
    EACH_CELL {
      specific_volumes[n] = reciprocal(row[n].density);
      states[n] = to_primitive(g, row[n], specific_volumes[n]);
      rise[n] = difference(states[n], to_primitive(g, below[n], reciprocal(below[n].density)));
    }
  }

  // Predicts the faces of one row, which completes the fluxes round the row below. The first two
  // rows and the last lack some of these stages.
  template <bool FLUX_BELOW, bool UPDATE_BELOW, bool GOES_ON>
  __device__ __forceinline__ void advance() {
    primitive above[CELLS], run[CELLS], west[CELLS], east[CELLS];
    real specific_volumes_above[CELLS];
    conserved cells[CELLS], through[CELLS];
    EACH_CELL {
      specific_volumes_above[n] = reciprocal(loaded[n].density);
      above[n] = to_primitive(g, loaded[n], specific_volumes_above[n]);
    }
    if (GOES_ON)
      load(loaded, at + 2 * stride);
    if (UPDATE_BELOW)
      load(cells, at - stride); // cheaper from the cache than kept in registers

    EACH_CELL run[n] = difference(east_of(states, n), states[n]);
    EACH_CELL {
      const primitive next_rise = difference(above[n], states[n]);
      const faces f = predict_faces(
          g, states[n], specific_volumes[n], half_slopes(LIMITER, west_of(run, n), run[n]),
          half_slopes(LIMITER, rise[n], next_rise), dt_over_dx, dt_over_dy);
      if (FLUX_BELOW) {
        const conserved flux = face_flux(FLUX, g, true, north[n], f.south, dt_over_dy);
        if (UPDATE_BELOW) {
          cells[n] = advanced(cells[n], sideways[n], outflow(flux, from_below[n]));
          fastest = greater(fastest, n < room ? signal_speed(g, cells[n]) : 0);
        }
        from_below[n] = flux;
      }
      west[n] = f.west, east[n] = f.east, north[n] = f.north;
      states[n] = above[n], specific_volumes[n] = specific_volumes_above[n], rise[n] = next_rise;
    }
    if (UPDATE_BELOW)
      store(cells, at - stride);
    if (FLUX_BELOW && GOES_ON) {
      EACH_CELL through[n] = face_flux(FLUX, g, false, west_of(east, n), west[n], dt_over_dx);
      EACH_CELL sideways[n] = outflow(east_of(through, n), through[n]);
    }
    at += stride;
  }
};

template <flux_kind FLUX, limiter_kind LIMITER, int CELLS, int THREADS>
__global__ void __launch_bounds__(THREADS)
    step_kernel(subdomain sub, gas g, const __grid_constant__ planes p, scheme s, step_clock *clock,
                span rows, tile shape) {
  constexpr int STRIP = step_strip(CELLS);
  const int nx = sub.grid.nx;
  const int tile_start = blockIdx.x * shape.width, start = tile_start + threadIdx.x / WARP * STRIP;
  const int stop = least_int(least_int(start + STRIP, tile_start + shape.width), nx);
  const int first = tile_row() * shape.height, height = least_int(shape.height, rows.count - first);
  const int i = start - MUSCL_GHOST_DEPTH + threadIdx.x % WARP * CELLS;

  await_earlier_kernel();
  const step_clock now = *clock;
  if (!is_running(now, &s) || start >= stop || height <= 0)
    return;
  const step_plan plan = plan_step(now, &sub, &s);
  if (first == 0 && i == -MUSCL_GHOST_DEPTH)
    clock[1].time = plan.end;

  // Lanes past the ghost cells reread their last columns.
  const int column = least_int(i, (nx + MUSCL_GHOST_DEPTH - 1) / CELLS * CELLS);
  march<FLUX, LIMITER, CELLS> m = {p,
                                   g,
                                   (real)plan.dt_over_dx,
                                   (real)plan.dt_over_dy,
                                   cell_offset(&sub, 0, 1),
                                   i < start ? 0 : stop - i,
                                   cell_offset(&sub, column, rows.first + first - 1),
                                   {},
                                   {},
                                   {},
                                   {},
                                   {},
                                   {},
                                   {},
                                   {}};
  m.start();
  m.template advance<false, false, true>();
  m.template advance<true, false, true>();
#pragma unroll UNROLLED
  for (int n = 1; n < height; n++) {
    // A lane holds a quarter of a 32-byte sector, so four lanes can share out the four planes.
    prefetch(value_at(&p, threadIdx.x % STATE_SIZE, m.at + ROWS_AHEAD * m.stride),
             n + ROWS_AHEAD <= height + 1);
    m.template advance<true, true, true>();
  }
  m.template advance<true, true, false>();
  raise_to_warp_maximum(&clock[1].speed, m.fastest);
}

} // namespace
#endif
