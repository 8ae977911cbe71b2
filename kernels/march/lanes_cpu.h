// The CPU's spelling of lanes.h.
#ifndef FLOWINIT_MARCH_LANES_CPU_H
#define FLOWINIT_MARCH_LANES_CPU_H

#include "abi/tuned.h"
#include "math/real.h"

// The strip's first cell is lane FIRST_LANE. Most loops start one before it, on a cache line.
enum { IS_GPU = false, FIRST_LANE = 17, LANE_COUNT = MAX_STRIP + 48 };

typedef struct {
  int width;
} strip;

// As wide as a `real`, so that one loop's vectors all have the same length.
#ifdef FLOWINIT_SINGLE
typedef int32_t cell_flags;
#else
typedef int64_t cell_flags;
#endif

typedef real lanes[LANE_COUNT] __attribute__((aligned(64)));
typedef cell_flags flag_lanes[LANE_COUNT] __attribute__((aligned(64)));

typedef struct {
  const real *value;
} lane_view;

typedef struct {
  const cell_flags *value;
} flag_view;

typedef struct {
  real *value;
} lane_target;

#define EACH_CELL(strip, west, east)                                                               \
  INDEPENDENT for (int n = FIRST_LANE - (west), end = FIRST_LANE + (strip).width + (east);         \
                   n < end; n++)

// For loops that branch, and so stay scalar.
#define EACH_RARE_CELL(strip, west, east)                                                          \
  for (int n = FIRST_LANE - (west); n < FIRST_LANE + (strip).width + (east); n++)

#define EACH_SCALAR(f, first, end) for (int k = (first); k < (end); k++)

// The entries stay where they are, and the row's number picks the newest. The 60 keeps that number
// positive, and is a multiple of every ring's size.
#define AGED(ring, size, age) (&(ring)[(unsigned)(m->j + 60 - (age)) % (size)])

// The next run of blocks of faces that each have the flag somewhere. It is empty if there is none.
INLINE span next_part(strip cells, flag_view a, flag_view b, cell_flags flag, span last) {
  enum { BLOCK = 16 };
  span part = {last.first + last.count, 0};
  for (const int end = FIRST_LANE + cells.width; part.first + part.count < end;) {
    const int first = part.first + part.count, count = end - first < BLOCK ? end - first : BLOCK;
    cell_flags any = count < BLOCK ? flag : 0;
    if (count == BLOCK)
      for (int n = first; n < first + BLOCK; n++)
        any |= a.value[n] | b.value[n];
    if (any & flag)
      part.count += count;
    else if (part.count == 0)
      part.first += count;
    else
      break;
  }
  return part;
}

// Faces along x start a lane before the strip.
#define EACH_PART(cells, a, b, flag)                                                               \
  for (span part = {FIRST_LANE - 1, 0}; (part = next_part(cells, a, b, flag, part)).count > 0;)
#define EACH_CELL_OF(part, west, east)                                                             \
  INDEPENDENT for (int n = (part).first - (west); n < (part).first + (part).count + (east); n++)

// condition ? a : b. As that, GCC would mask every load that leads to `a`, and the store.
INLINE real blended(bool condition, real a, real b) {
  typedef union {
    real value;
    cell_flags bits;
  } word;
  const cell_flags mask = -(cell_flags)condition;
  return (word){.bits = ((word){a}.bits & mask) | ((word){b}.bits & ~mask)}.value;
}

INLINE bool in_any_lane(bool condition) { return condition; }
INLINE span lanes_of(strip cells, int reach) {
  return (span){FIRST_LANE - reach, cells.width + 2 * reach};
}
INLINE bool is_own(strip cells, int n) { return (void)cells, (void)n, true; }

INLINE lane_view view_of(const lanes row, int shift) { return (lane_view){row + shift}; }
INLINE flag_view view_of_flags(const flag_lanes row, int shift) { return (flag_view){row + shift}; }
INLINE lane_view fetch(const real *address) { return (lane_view){address - FIRST_LANE}; }
INLINE lane_target target_at(real *address) { return (lane_target){address - FIRST_LANE}; }
INLINE void flush(strip cells, const lane_target *target) { (void)cells, (void)target; }

INLINE void add_flags_at(strip cells, int place, const uint8_t *added, flag_lanes flags) {
  if (place >= -1 && place <= cells.width)
    flags[FIRST_LANE + place] |= *added;
}

#endif
