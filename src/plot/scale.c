#include "scale.h"

#include <float.h>

void widen_range(value_range *range, const double *values, size_t count, scale_choice scale) {
  const double least = scale == SCALE_LOG ? DBL_TRUE_MIN : -DBL_MAX;
  double low = range->low, high = range->high;
  for (size_t n = 0; n < count; n++) {
    const double value = values[n];
    if (value < low && value >= least && value <= DBL_MAX)
      low = value;
    if (value > high && value >= least && value <= DBL_MAX)
      high = value;
  }
  *range = (value_range){low, high};
}

// Within these, a range's span and its reciprocal are finite.
static const double LARGEST = 1e300, SMALLEST = 1e-290;

static value_range opened(value_range range, scale_spacing spacing, double noise) {
  const bool is_log = spacing == BY_LOGARITHM;
  if (!(range.low <= range.high))
    return is_log ? (value_range){1, 10} : (value_range){0, 1};
  const double least = is_log ? SMALLEST : -LARGEST;
  const double low = fmin(fmax(range.low, least), LARGEST);
  const double high = fmin(fmax(range.high, least), LARGEST), size = fmax(-low, high);
  const double resolution = is_log ? 1e-12 : 4 * DBL_EPSILON;
  if (high - low > fmax(fmax(noise, resolution) * size, SMALLEST))
    return (value_range){low, high};
  if (is_log)
    return (value_range){high / 2, high * 2};
  if (size <= 10 * SMALLEST)
    return (value_range){spacing == SATURATING ? 0 : -1, 1};
  return (value_range){high - size / 8, high + size / 8};
}

plot_scale scale_over(value_range range, scale_spacing spacing, double noise) {
  range = opened(range, spacing, noise);
  const double origin = spacing == BY_LOGARITHM ? log(range.low) : range.low;
  const double end = spacing == BY_LOGARITHM ? log(range.high) : range.high;
  return (plot_scale){range, spacing, origin, 1 / (end - origin)};
}
