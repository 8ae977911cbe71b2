// The exact solution of the Riemann problem for two ideal gases (Toro, chapter 4), vacuum included.
// States are density, normal velocity, tangential velocity and pressure.
#ifndef FLOWINIT_RIEMANN_H
#define FLOWINIT_RIEMANN_H

#include "abi/context.h"

// One half of the solution. The right half is kept mirrored, so that both read as a left wave.
typedef struct {
  double gamma, outer[STATE_SIZE], sound;
  double star_density, star_velocity;
  double head, tail; // the wave's speeds: equal for a shock
} riemann_half;

typedef struct {
  double star_pressure;
  riemann_half left, right;
} riemann_solution;

riemann_solution solve_riemann(double left_gamma, const double left[STATE_SIZE], double right_gamma,
                               const double right[STATE_SIZE]);

// The mean state over speeds x/t from `low` to `high`.
void average_riemann(const riemann_solution *, double low, double high, double mean[STATE_SIZE]);

#endif
