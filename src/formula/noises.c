#include "noises.h"

#include <math.h>
#include <string.h>

#include "formula/noise.h"
#include "math/random.h"

// A call holds its id, and then the least and the greatest m^2 + n^2.
enum { SQUARE_BITS = 15, ID_BITS = 53 - 2 * SQUARE_BITS };
_Static_assert(MOST_PERIODS *MOST_PERIODS < 1 << SQUARE_BITS, "a square must fit");

double call_of_noise(uint64_t id, double least_periods, double most_periods) {
  const uint64_t least = (uint64_t)fmax(ceil(least_periods * least_periods - 1e-9), 1),
                 most = (uint64_t)floor(most_periods * most_periods + 1e-9);
  return (double)(((id % (1U << ID_BITS)) << SQUARE_BITS | least) << SQUARE_BITS | most);
}

static int square_in(double call, bool is_greatest) {
  return (int)(((uint64_t)call >> (is_greatest ? 0 : SQUARE_BITS)) % (1U << SQUARE_BITS));
}

static noise_field lay_out(double call, noise_domain domain) {
  noise_field noise = {call};
  for (int axis = 0; axis < 2; axis++) {
    noise.corner[axis] = domain.range[axis][0];
    noise.turn[axis] = 2 * M_PI / (domain.range[axis][1] - domain.range[axis][0]);
    noise.most[axis] = domain.is_flat[axis] ? 0 : floor(sqrt(square_in(call, true)));
  }
  return noise;
}

// A wave and its opposite are one, so only half of them count.
static bool has_wave(double call, int m, int n) {
  const int square = m * m + n * n;
  return (m > 0 || n > 0) && square >= square_in(call, false) && square <= square_in(call, true);
}

// Each has the variance 1 / count. Returns whether there is any.
static bool draw_waves(noise_field *noise, uint64_t seed) {
  const int rows = (int)noise->most[1], height = 2 * rows + 1, all = count_of_waves(noise);
  const double id = (double)((uint64_t)noise->call >> 2 * SQUARE_BITS);
  phasor *waves = (phasor *)(noise + 1);
  int count = 0;
  for (int k = 0; k < all; k++)
    count += has_wave(noise->call, k / height, k % height - rows);
  for (int k = 0; k < all; k++) {
    const int m = k / height, n = k % height - rows;
    if (!has_wave(noise->call, m, n))
      continue;
    const phasor phase = phasor_at(2 * M_PI * random_in_cell(seed, id, m, n));
    const double amplitude = sqrt(2.0 / count);
    waves[k] = (phasor){amplitude * phase.re, amplitude * phase.im};
    noise->height += amplitude;
    noise->slope[0] += m * m * noise->turn[0] * noise->turn[0] / count;
    noise->slope[1] += n * n * noise->turn[1] * noise->turn[1] / count;
  }
  for (int axis = 0; axis < 2; axis++)
    noise->slope[axis] = sqrt(noise->slope[axis]);
  return count > 0;
}

static size_t bytes_of(const noise_field *noise) {
  return sizeof *noise + (size_t)count_of_waves(noise) * sizeof(phasor);
}

const char *draw_noises(program *formulas, int length, noise_domain domain, memory_pool *pool) {
  noise_field fields[MOST_NOISES];
  int count = 0;
  for (const instruction *next = formulas->code; next < formulas->code + length; next++) {
    bool is_new = next->operand == OPERAND_NOISE;
    for (int n = 0; n < count && is_new; n++)
      is_new = fields[n].call != next->constant;
    if (is_new && count == MOST_NOISES)
      return "the formulas are past the limit of 64 calls of noise()";
    if (is_new) {
      fields[count] = lay_out(next->constant, domain);
      formulas->noise_bytes += bytes_of(&fields[count++]);
    }
  }
  char *at = count > 0 ? pool_allocate(pool, formulas->noise_bytes) : NULL;
  formulas->noises = (const noise_field *)at;
  for (int n = 0; n < count; at += bytes_of(&fields[n++]))
    if (!draw_waves(memcpy(at, &fields[n], sizeof *fields), formulas->seed))
      return "no wave fits the domain with a number of periods between the arguments of noise(); "
             "widen their range";
  return NULL;
}

double most_periods_of_noise(const program *formulas, int axis) {
  double most = 0;
  for (size_t at = 0; at < formulas->noise_bytes;) {
    const noise_field *noise = (const noise_field *)((const char *)formulas->noises + at);
    most = fmax(most, noise->most[axis]);
    at += bytes_of(noise);
  }
  return most;
}
