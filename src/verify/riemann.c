#include "riemann.h"

#include <math.h>

#include "math/power.h"

// The fall in velocity across a left wave that takes its side to `pressure` (Toro 4.6 and 4.7).
static double velocity_drop(const riemann_half *h, double pressure) {
  const double gamma = h->gamma, density = h->outer[0], outer = h->outer[3];
  if (pressure > outer)
    return (pressure - outer) *
           sqrt(2 / (density * ((gamma + 1) * pressure + (gamma - 1) * outer)));
  return 2 * h->sound / (gamma - 1) * (power(pressure / outer, (gamma - 1) / (2 * gamma)) - 1);
}

static double mismatch(const riemann_solution *s, double pressure) {
  return velocity_drop(&s->left, pressure) + velocity_drop(&s->right, pressure) -
         (s->left.outer[1] + s->right.outer[1]);
}

// The mismatch rises with the pressure, so bisection cannot fail, and its cost is nothing here.
static double find_star_pressure(const riemann_solution *s) {
  if (mismatch(s, 0) >= 0)
    return 0;
  double low = 0, high = fmax(s->left.outer[3], s->right.outer[3]);
  while (mismatch(s, high) < 0)
    high *= 2;
  for (;;) {
    const double middle = low + (high - low) / 2;
    if (!(middle > low && middle < high))
      return high;
    *(mismatch(s, middle) < 0 ? &low : &high) = middle;
  }
}

static void complete_half(double star_pressure, riemann_half *h) {
  const double gamma = h->gamma, ratio = star_pressure / h->outer[3],
               limit = (gamma - 1) / (gamma + 1);
  h->star_velocity = h->outer[1] - velocity_drop(h, star_pressure);
  if (ratio > 1) {
    h->star_density = h->outer[0] * (ratio + limit) / (limit * ratio + 1);
    h->head = h->tail =
        h->outer[1] - h->sound * sqrt(((gamma + 1) * ratio + gamma - 1) / (2 * gamma));
  } else {
    h->star_density = h->outer[0] * power(ratio, 1 / gamma);
    h->head = h->outer[1] - h->sound;
    h->tail = h->star_velocity - h->sound * power(ratio, (gamma - 1) / (2 * gamma));
  }
}

riemann_solution solve_riemann(double left_gamma, const double left[STATE_SIZE], double right_gamma,
                               const double right[STATE_SIZE]) {
  riemann_solution s = {.left = {.gamma = left_gamma,
                                 .outer = {left[0], left[1], left[2], left[3]},
                                 .sound = sqrt(left_gamma * left[3] / left[0])},
                        .right = {.gamma = right_gamma,
                                  .outer = {right[0], -right[1], right[2], right[3]},
                                  .sound = sqrt(right_gamma * right[3] / right[0])}};
  s.star_pressure = find_star_pressure(&s);
  complete_half(s.star_pressure, &s.left);
  complete_half(s.star_pressure, &s.right);
  if (s.star_pressure > 0)
    s.right.star_velocity = -s.left.star_velocity;
  return s;
}

// Adds the integral of one half over speeds from `low` to `high`. In a fan the sound speed is
// linear in the speed, and density and pressure are powers of it, so all integrate in closed form.
static void integrate_half(const riemann_solution *s, const riemann_half *h, double low,
                           double high, double sign, double sum[STATE_SIZE]) {
  const double g = h->gamma, outside = fmax(0, fmin(high, h->head) - low);
  const double star = fmax(0, fmin(high, h->star_velocity) - fmax(low, h->tail));
  const double from = fmax(low, h->head), to = fmin(high, h->tail), fan = fmax(0, to - from);
  sum[0] += outside * h->outer[0] + star * h->star_density;
  sum[1] += sign * (outside * h->outer[1] + star * h->star_velocity);
  sum[2] += (outside + fan + star) * h->outer[2];
  sum[3] += outside * h->outer[3] + star * s->star_pressure;
  if (fan == 0)
    return;
  const double slope = (g - 1) / (g + 1) / h->sound;
  const double first = 1 - slope * (from - h->head), last = fmax(0, 1 - slope * (to - h->head));
  const double density_power = 2 / (g - 1) + 1, pressure_power = 2 * g / (g - 1) + 1;
  sum[0] += h->outer[0] * (power(first, density_power) - power(last, density_power)) /
            (slope * density_power);
  sum[1] += sign * fan * (h->outer[1] + (from + to - 2 * h->head) / (g + 1));
  sum[3] += h->outer[3] * (power(first, pressure_power) - power(last, pressure_power)) /
            (slope * pressure_power);
}

void average_riemann(const riemann_solution *s, double low, double high, double mean[STATE_SIZE]) {
  double sum[STATE_SIZE] = {0};
  integrate_half(s, &s->left, low, high, 1, sum);
  integrate_half(s, &s->right, -high, -low, -1, sum);
  // A vacuum has no velocity. The speed x/t joins those of the two fronts.
  const double from = fmax(low, s->left.star_velocity), to = fmin(high, -s->right.star_velocity);
  sum[1] += fmax(0, to - from) * (from + to) / 2;
  for (int v = 0; v < STATE_SIZE; v++)
    mean[v] = sum[v] / (high - low);
}
