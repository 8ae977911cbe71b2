#include "stencils.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/sums.h"

const char *const stencil_names[] = {"neighbors", "box", "binomial", NULL};

filter_stencil named_stencil(stencil_kind kind) {
  static const double middles[] = {0, 1.0 / 9, 4.0 / 16}, edges[] = {1.0 / 8, 1.0 / 9, 2.0 / 16},
                      corners[] = {1.0 / 8, 1.0 / 9, 1.0 / 16};
  const double e = edges[kind], c = corners[kind];
  return (filter_stencil){kind, 1, {c, e, c, e, middles[kind], e, c, e, c}};
}

static double weight_at(const filter_stencil *s, int a, int b) {
  return s->weights[(b + s->radius) * (2 * s->radius + 1) + a + s->radius];
}

// Drops the outer rings that hold only zeros.
static filter_stencil trimmed(const filter_stencil *s) {
  filter_stencil small = {s->kind, 1};
  for (int b = -s->radius; b <= s->radius; b++)
    for (int a = -s->radius; a <= s->radius; a++)
      while (weight_at(s, a, b) != 0 && (abs(a) > small.radius || abs(b) > small.radius))
        small.radius++;
  for (int n = 0, width = 2 * small.radius + 1; n < width * width; n++)
    small.weights[n] = weight_at(s, n % width - small.radius, n / width - small.radius);
  return small;
}

static bool has_weights_of(const filter_stencil *s, filter_stencil other) {
  bool same = s->radius == other.radius;
  for (int n = 0; n < MAX_WEIGHTS; n++)
    same &= s->weights[n] == other.weights[n];
  return same;
}

static stencil_kind cheapest_kind(const filter_stencil *s) {
  for (stencil_kind kind = STENCIL_NEIGHBORS; kind < STENCIL_DENSE; kind++)
    if (has_weights_of(s, named_stencil(kind)))
      return kind;
  bool is_star = true, is_mirrored = true;
  for (int b = -s->radius; b <= s->radius; b++)
    for (int a = -s->radius; a <= s->radius; a++) {
      is_star &= a == 0 || b == 0 || weight_at(s, a, b) == 0;
      is_mirrored &= weight_at(s, a, b) == weight_at(s, abs(a), abs(b));
    }
  return is_star ? STENCIL_STAR : is_mirrored ? STENCIL_MIRRORED : STENCIL_DENSE;
}

const char *stencil_of_weights(const double *weights, int count, filter_stencil *stencil) {
  if (count != 9 && count != 25 && count != 49)
    return "must be 9, 25 or 49 numbers, for 3x3, 5x5 or 7x7 cells";
  double largest = 0;
  for (int n = 0; n < count; n++) {
    if (!isfinite(weights[n]))
      return "must all be finite";
    largest = fmax(largest, fabs(weights[n]));
  }
  int exponent; // taken out of every weight, so that neither the sum nor its inverse overflows
  frexp(largest, &exponent);
  filter_stencil given = {STENCIL_DENSE, (int)sqrt(count) / 2};
  double_double sum = {0};
  double size = 0;
  for (int n = 0; n < count; n++) {
    given.weights[n] = ldexp(weights[n], -exponent);
    sum = plus_term(sum, given.weights[n]);
    size += fabs(given.weights[n]);
  }
  if (fabs(rounded(sum)) <= DBL_EPSILON * size) // 0.1 + 0.2 - 0.3 too
    return "sum to zero, so they cannot be divided by their sum";
  const double_double divisor = plus_term((double_double){sum.high}, sum.low);
  for (int n = 0; n < count; n++)
    given.weights[n] = rounded(quotient_of((double_double){given.weights[n]}, divisor));
  *stencil = trimmed(&given);
  stencil->kind = cheapest_kind(stencil);
  return NULL;
}
