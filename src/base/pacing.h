// Long work goes to the device in pieces, sized by the clock so that a signal is soon answered.
#ifndef FLOWINIT_PACING_H
#define FLOWINIT_PACING_H

#include <math.h>

// The size of the next piece, if one of size `last` took `seconds`. It grows slowly, since the
// first pieces may be the cheap ones.
static inline double paced(double last, double seconds) {
  const double aim = 0.1; // seconds
  return last * fmin(4, aim / seconds);
}

#endif
