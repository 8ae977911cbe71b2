// The GPU's spelling of lanes.h. A neighbour in another thread comes by shuffle. The strip's outer
// columns only feed the others.
#ifndef FLOWINIT_LANES_CUDA_H
#define FLOWINIT_LANES_CUDA_H

#include "physics/real.h"

// Each variant of the kernel has a type of its own for `march_features`, with constants for what
// it fixes. The compiler then drops unused stages before it inlines them, which is far quicker.
#define MARCH                                                                                      \
  template <typename march_features = void>                                                        \
  static __device__ __forceinline__
#define STAGE MARCH

#pragma nv_diag_suppress loop_not_reachable

enum { IS_GPU = true, FIRST_LANE = 0, LANE_COUNT = sizeof(double) / sizeof(real) };

typedef struct {
  int room; // how many of this thread's cells the strip produces
} strip;

typedef int cell_flags;
typedef real lanes[LANE_COUNT];
typedef cell_flags flag_lanes[LANE_COUNT];

struct alignas(sizeof(lanes)) lane_view {
  lanes value;
};

struct flag_view {
  flag_lanes value;
};

struct lane_target {
  lanes value;
  real *address;
};

#define EACH_CELL(strip, west, east) UNROLL for (int n = ((void)(strip), 0); n < LANE_COUNT; n++)
#define EACH_RARE_CELL EACH_CELL

// Unrolled, a few stay in registers. More would spill in any case, and take minutes to compile.
enum { FEW_CARRIED = 2 };
#define UNROLL_IF_FEW _Pragma("unroll (march_features::most_carried <= FEW_CARRIED ? 8 : 1)")
#define EACH_CARRIED(f, first, end)                                                                \
  UNROLL_IF_FEW for (int k = 0; k < (f).most_carried; k++) if (k >= (first) && k < (end))

// Registers cannot be indexed, so each round moves the entries along.
#define AGED(ring, size, age) (&(ring)[age])

template <typename Entry, int SIZE>
static __device__ __forceinline__ void turn_ring(Entry (&ring)[SIZE]) {
  UNROLL for (int age = SIZE - 1; age > 0; age--) ring[age] = ring[age - 1];
  ring[0] = {};
}

MARCH bool is_own(strip cells, int n) { return n < cells.room; }

template <typename View, typename Value>
static __device__ __forceinline__ View shifted(const Value *row, int shift) {
  View view;
  UNROLL for (int n = 0; n < LANE_COUNT; n++) {
    const int place = n + shift, slot = (place % LANE_COUNT + LANE_COUNT) % LANE_COUNT;
    const int threads = (place - slot) / LANE_COUNT;
    view.value[n] = threads > 0   ? __shfl_down_sync(~0U, row[slot], threads)
                    : threads < 0 ? __shfl_up_sync(~0U, row[slot], -threads)
                                  : row[slot];
  }
  return view;
}

MARCH lane_view view_of(const lanes row, int shift) { return shifted<lane_view>(row, shift); }
MARCH flag_view view_of_flags(const flag_lanes row, int shift) {
  return shifted<flag_view>(row, shift);
}
MARCH lane_view fetch(const real *address) { return *(const lane_view *)address; }
MARCH lane_target target_at(real *address) { return {{}, address}; }

// A thread that holds the row's last cell may spill into the ghost cells, which are filled anew
// each step.
MARCH void flush(strip cells, const lane_target *target) {
  uint64_t bits; // as one word, or the compiler splits the store
  memcpy(&bits, target->value, sizeof bits);
  if (cells.room > 0)
    *(uint64_t *)target->address = bits;
}

// With a branch for each lane, the compiler would index the registers, and so move them to memory.
MARCH void add_flags_at(strip cells, int place, const uint8_t *added, flag_lanes flags) {
  const cell_flags all = (unsigned)place < LANE_COUNT ? *added << 8 * place : 0;
  EACH_CELL(cells, 0, 0) { flags[n] |= all >> 8 * n & 0xff; }
}

#endif
