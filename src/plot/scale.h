// Where a value falls along an axis or a colour bar.
#ifndef FLOWINIT_PLOT_SCALE_H
#define FLOWINIT_PLOT_SCALE_H

#include <math.h>

#include "problem/output_settings.h"

// To take in the values that the scale can show: the finite ones, which for SCALE_LOG must be above
// 0.
void widen_range(value_range *, const double *values, size_t count, scale_choice);

// A schlieren's shade saturates as 1 - exp(-gain * share), to bring out weak waves beside shocks.
typedef enum { EVENLY, BY_LOGARITHM, SATURATING } scale_spacing;
enum { SCHLIEREN_GAIN = 15 };

typedef struct {
  value_range range; // finite, and never a single value
  scale_spacing spacing;
  double origin, factor; // of the values, or of their logarithms
} plot_scale;

// A range that is empty, or no wider than `noise` times its values, is opened up.
plot_scale scale_over(value_range, scale_spacing, double noise);

// 0 at the low end and 1 at the high end. Only NaN gives NaN.
static inline double position_on(const plot_scale *s, double value) {
  if (s->spacing == BY_LOGARITHM)
    return value <= 0 ? -INFINITY : (log(value) - s->origin) * s->factor;
  const double share = (value - s->origin) * s->factor;
  return s->spacing == SATURATING ? 1 - exp(-SCHLIEREN_GAIN * share) : share;
}

#endif
