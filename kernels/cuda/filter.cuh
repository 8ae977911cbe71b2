// What the sweeps of the filter share. Each is compiled for one STENCIL, RADIUS and number of
// PASSES.
#ifndef FLOWINIT_CUDA_FILTER_CUH
#define FLOWINIT_CUDA_FILTER_CUH

#include "cuda/warps.cuh"
#include "filter/named.h"
#include "filter/weighted.h"
#include "grid/cells.h"

constexpr stencil_kind KIND = (stencil_kind)STENCIL;

INLINE const rounded_weights *weights_of(const sweep_arguments &a) {
  return (const rounded_weights *)a.weights.IN_REAL;
}

// Loads COUNT values from an aligned address, with the widest loads.
template <int COUNT>
INLINE void load_values(const real *__restrict__ from, real *to) {
  constexpr int FIRST = COUNT >= WIDE ? WIDE : COUNT == 3 ? 4 : COUNT;
  const pack<FIRST> loaded = *(const pack<FIRST> *)from;
  UNROLL for (int n = 0; n < FIRST && n < COUNT; n++) to[n] = loaded.value[n];
  if constexpr (COUNT > FIRST)
    load_values<COUNT - FIRST>(from + FIRST, to + FIRST);
}

#endif
