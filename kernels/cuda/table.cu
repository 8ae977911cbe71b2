#include "tiles.cuh"

static tile_rule rule_for(kernel_kind kernel, int passes) {
  if (kernel == KERNEL_FILTER)
    return OPERATION(filter_tile_rule)(passes);
  if (kernel == KERNEL_STEP)
    return OPERATION(step_tile_rule)(passes);
  return {WIDE, WIDE * MAX_THREADS, MAX_TILE_HEIGHT, WIDE * 128, 1};
}

DEFINE_BACKEND(&cuda_runtime, rule_for);
