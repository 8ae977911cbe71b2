// Random numbers that depend only on the seed, the call and the cell, and so not on who draws them.
#ifndef FLOWINIT_MATH_RANDOM_H
#define FLOWINIT_MATH_RANDOM_H

#include "math/inline.h"

// The finalizer of SplitMix64 (Steele, Lea and Flood 2014).
INLINE uint64_t scrambled(uint64_t bits) {
  bits += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

OUT_OF_LINE double random_in_cell(uint64_t seed, double call, int i, int j) {
  const uint64_t stream = scrambled(scrambled(seed) ^ (uint64_t)call);
  const uint64_t place = (uint64_t)(uint32_t)j << 32 | (uint32_t)i;
  return (double)(scrambled(stream ^ scrambled(place)) >> 11) * 0x1p-53;
}

#endif
