// An x-t diagram: a quantity in colours, with distance across and time upward.
#ifndef FLOWINIT_PLOT_XT_PLOT_H
#define FLOWINIT_PLOT_XT_PLOT_H

#include "colour_bar.h"

// A quantity along a line, against time.
typedef struct {
  const char *quantity;
  const double *values; // a row of `points` for each of `frames`
  const double *times;  // of each row; they never fall, but may repeat or be unevenly spaced
  int points, frames;
  double length; // of the line
} xt_diagram;

void draw_xt_diagram(canvas *, const page *, const colouring *, const xt_diagram *);

#endif
