// What can be measured.
#include "bench.h"

#define CLOSED "boundary = { bottom = \"wall\"; top = \"wall\"; };"

// A step's operations are the double-precision instructions that an H100 executes for each cell,
// as Nsight Compute counts them at 4096 x 4096.
const kernel_facts kernels[BENCH_KERNELS] = {
    {"fill", BENCH_FILL, 1, 0, 1, 0},
    {"copy", BENCH_COPY, 2, 0, 2, 1},
    {"add", BENCH_ADD, 3, 1, 2, 2},
    {"swap", BENCH_SWAP, 4, 0, 2, 2},
    {"triad", BENCH_TRIAD, 3, 1, 3, 2},
    {"dot", BENCH_DOT, 2, 1, 2, 2},
    {"init", BENCH_INIT, 8, 0, 8, 0, .has_plain = true},
    {"filter", BENCH_FILTER, 2, 0, 3, 1, .has_plain = true},
    {"step", BENCH_STEP, 8, 344, 8, 4},
    {"step_hybrid", BENCH_STEP, 8, 320, 8, .flow = ""},
    {"step_low_mach", BENCH_STEP, 8, 433, 8, .flow = "solver = { flux = \"low_mach\"; };"},
    {"step_tracer", BENCH_STEP, 10, 398, 10, .flow = "tracers = { dye = {}; };", .scalars = "dye"},
    {"step_gases", BENCH_STEP, 12, 499, 12,
     .flow = "gases = { heavy = { gamma = 1.4; gas_constant = 1; }; light = { gamma = 1.6; "
             "gas_constant = 4; }; };",
     .scalars = "fraction_light"},
    {"step_body", BENCH_STEP, 8, 320, 9,
     .flow = "bodies = { cylinder = { where = \"hypot(x - 0.5, y - 0.5) < 0.125\"; }; };"},
    {"step_axis", BENCH_STEP, 8, 368, 8, .flow = CLOSED "grid = { geometry = \"axisymmetric\"; };"},
    {"step_gravity", BENCH_STEP, 8, 351, 8, .flow = CLOSED "gravity = { y = -0.1; };"},
    {"step_viscosity", BENCH_STEP, 8, 490, 8, .flow = "gas = { viscosity = 1e-6; };"},
    {"step_weno5", BENCH_STEP, 32, 2802, 12, .flow = "solver = { scheme = \"weno5\"; };"},
    {"step_config", BENCH_STEP, .flow = ""}};

int operations_of_stencil(const filter_stencil *s) {
  const int r = s->radius;
  switch (s->kind) {
  case STENCIL_NEIGHBORS: return 8;
  case STENCIL_STAR: return 4 * r + 1;
  case STENCIL_MIRRORED: return (r + 1) * (r + 1) + 3 * r;
  default: return (2 * r + 1) * (2 * r + 1);
  }
}
