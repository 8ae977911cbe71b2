// The waves of noise(k0, k1), for formula/noise.h.
#ifndef FLOWINIT_FORMULA_NOISES_H
#define FLOWINIT_FORMULA_NOISES_H

#include "abi/formulas.h"
#include "base/pool.h"

enum { MOST_PERIODS = 128, MOST_NOISES = 64 };

// An instruction's `constant`, from the call's own hash and its arguments.
double call_of_noise(uint64_t id, double least_periods, double most_periods);

// A direction one cell wide has no waves along it.
typedef struct {
  const double *range[2];
  bool is_flat[2];
} noise_domain;

// Sets the program's `noises`, for its first `length` instructions. Returns why not, or NULL.
const char *draw_noises(program *, int length, noise_domain, memory_pool *);

double most_periods_of_noise(const program *, int axis);

#endif
