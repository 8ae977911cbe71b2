// The GPU's spelling of lanes.h. A neighbour in another thread comes by shuffle. The strip's outer
// columns only feed the others.
#ifndef FLOWINIT_MARCH_LANES_CUDA_H
#define FLOWINIT_MARCH_LANES_CUDA_H

#include "math/real.h"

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
#define EACH_CELL_OF EACH_CELL
#define EACH_PART(cells, a, b, flag) if (const strip part = (cells); true)

#define EACH_SCALAR(f, first, end) UNROLL for (int k = (first); k < (end); k++)

// Registers cannot be indexed, so each row moves the entries along.
#define AGED(ring, size, age) (&(ring)[age])

template <typename Entry, int SIZE>
INLINE void turn_ring(Entry (&ring)[SIZE]) {
  UNROLL for (int age = SIZE - 1; age > 0; age--) ring[age] = ring[age - 1];
  ring[0] = {};
}

INLINE real blended(bool condition, real a, real b) { return condition ? a : b; }
INLINE bool in_any_lane(bool condition) { return __any_sync(~0U, condition); }
INLINE span lanes_of(strip, int) { return {0, LANE_COUNT}; }
INLINE bool is_own(strip cells, int n) { return n < cells.room; }

template <typename View, typename Value>
INLINE View shifted(const Value *row, int shift) {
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

INLINE lane_view view_of(const lanes row, int shift) { return shifted<lane_view>(row, shift); }
INLINE flag_view view_of_flags(const flag_lanes row, int shift) {
  return shifted<flag_view>(row, shift);
}
INLINE lane_view fetch(const real *address) { return *(const lane_view *)address; }
INLINE lane_target target_at(real *address) { return {{}, address}; }

// A thread that holds the row's last cell may spill into the ghost cells, which are filled anew
// each step.
INLINE void flush(strip cells, const lane_target *target) {
  uint64_t bits; // as one word, or the compiler splits the store
  memcpy(&bits, target->value, sizeof bits);
  if (cells.room > 0)
    *(uint64_t *)target->address = bits;
}

// With a branch for each lane, the compiler would index the registers, and so move them to memory.
INLINE void add_flags_at(strip cells, int place, const uint8_t *added, flag_lanes flags) {
  const cell_flags all = (unsigned)place < LANE_COUNT ? *added << 8 * place : 0;
  EACH_CELL(cells, 0, 0) { flags[n] |= all >> 8 * n & 0xff; }
}

#endif
