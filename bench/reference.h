// The answers that kernels are checked against, worked out with none of the kernels' code.
//
// The inputs repeat every few dozen cells. A small grid with the same edges then holds every value
// that the large one will, so each cell of any grid is checked at little cost.
#ifndef FLOWINIT_BENCH_REFERENCE_H
#define FLOWINIT_BENCH_REFERENCE_H

#include "backend.h"
#include "base/report.h"

// Primes, so that no tile or pitch is a multiple of them.
enum { PERIOD_X = 61, PERIOD_Y = 59 };
#define BENCH_GAMMA 1.4
#define BENCH_DT_OVER_DX 0.125 // dt/dx

// The first six are numbered as stream_kind has them.
typedef enum {
  BENCH_FILL,
  BENCH_COPY,
  BENCH_ADD,
  BENCH_SWAP,
  BENCH_TRIAD,
  BENCH_DOT,
  BENCH_INIT,
  BENCH_FILTER,
  BENCH_STEP,
  BASIC_COUNT
} bench_kind;

// Exact in single precision. Planes 0 to 3 make a smooth flow with some noise.
double input_value(int plane, int i, int j);

// Sod's states across an oblique line, on cells of size 1.
shock_tube bench_tube(int nx, int ny);

typedef struct {
  bench_kind kernel;
  int nx, ny, depth, small_nx, small_ny;
  int outputs;      // how many planes the kernel writes
  double roundings; // that a right answer may be off by, in units of the precision's epsilon
  double *answers;  // for each output, a small grid; the caller frees them
} reference;

bool make_reference(reference *, bench_kind, int nx, int ny, const filter_stencil *, int passes,
                    report *);

double reference_dot(int nx, int ny);

// Returns the first of `count` cells from (i, j) that is further than `tolerance` off, or -1.
int first_wrong(const reference *, int output, int i, int j, const double *values, int count,
                double tolerance);

#endif
