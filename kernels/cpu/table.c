#include "tiles.h"

static tile_rule rule_for(kernel_kind kernel, int passes) {
  if (kernel == KERNEL_FILTER)
    return OPERATION(filter_tile_rule)(passes);
  if (kernel == KERNEL_STEP)
    return OPERATION(step_tile_rule)(passes);
  return (tile_rule){1, MAX_TILE_SIDE, MAX_TILE_SIDE, 1024, 4};
}

DEFINE_BACKEND(&cpu_runtime, rule_for);
