// noise(k0, k1): a sum of waves of one amplitude and random phases,
//
//     f = Re sum over m, n of c_mn exp(i (m X + n Y)),
//
// where X and Y go from 0 to 2 pi across the domain. Horner's rule sums it, along y only once for
// all the lanes.
#ifndef FLOWINIT_FORMULA_NOISE_H
#define FLOWINIT_FORMULA_NOISE_H

#include "grid/shapes.h"
#include "math/trigonometric.h"

typedef struct {
  double re, im;
} phasor;

INLINE phasor times_plus(phasor a, phasor b, phasor c) {
  const phasor sum = {a.re * b.re - a.im * b.im + c.re, a.re * b.im + a.im * b.re + c.im};
  return sum;
}

OUT_OF_LINE phasor phasor_at(double angle) {
  const reduced_angle reduced = reduce_angle(angle);
  const phasor z = {cosine(reduced), sine(angle, reduced)};
  return z;
}

INLINE int count_of_waves(const noise_field *noise) {
  return ((int)noise->most[0] + 1) * (2 * (int)noise->most[1] + 1);
}

// NULL in a program that has only code.
INLINE const noise_field *noise_of_call(const program *formulas, double call) {
  const noise_field *noise = formulas->noises;
  while (noise && noise->call != call)
    noise = (const noise_field *)((const double *)(noise + 1) + 2 * count_of_waves(noise));
  return noise;
}

enum { NO_DERIVATIVE = -1 };

// Turns each x into its value there, or its derivative along an axis.
OUT_OF_LINE void sum_waves(const noise_field *noise, int axis, double x[FORMULA_LANES], double y) {
  const int columns = (int)noise->most[0], rows = (int)noise->most[1];
  const double angle = (y - noise->corner[1]) * noise->turn[1];
  const phasor up = phasor_at(angle), lowest = phasor_at(-rows * angle), none = {0, 0};
  phasor across[FORMULA_LANES], sums[FORMULA_LANES];
  EACH_LANE across[lane] = phasor_at((x[lane] - noise->corner[0]) * noise->turn[0]);
  EACH_LANE sums[lane] = none;
  for (int m = columns; m >= 0; m--) {
    const phasor *middle = (const phasor *)(noise + 1) + (m * (2 * rows + 1) + rows);
    phasor column = none;
    for (int n = rows; n >= -rows; n--) {
      const phasor rate = {0, axis == 0 ? m * noise->turn[0] : n * noise->turn[1]};
      column = times_plus(column, up,
                          axis == NO_DERIVATIVE ? middle[n] : times_plus(middle[n], rate, none));
    }
    column = times_plus(column, lowest, none);
    EACH_LANE sums[lane] = times_plus(sums[lane], across[lane], column);
  }
  EACH_LANE x[lane] = sums[lane].re;
}

INLINE void evaluate_noise(const noise_field *noise, const double x[FORMULA_LANES], double y,
                           double values[FORMULA_LANES]) {
  double copy[FORMULA_LANES]; // so that a GPU can keep the callers' arrays in registers
  EACH_LANE copy[lane] = x[lane];
  if (noise)
    sum_waves(noise, NO_DERIVATIVE, copy, y);
  EACH_LANE values[lane] = noise ? copy[lane] : 0;
}

#endif
