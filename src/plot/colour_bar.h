// How a quantity's values become colours, and the bar that shows it.
#ifndef FLOWINIT_PLOT_COLOUR_BAR_H
#define FLOWINIT_PLOT_COLOUR_BAR_H

#include "axes.h"

typedef struct {
  colour_map map;
  plot_axis axis;
} colouring;

// `data` is the range of the values, and `noise` their relative rounding.
colouring colouring_of(const picture_settings *, value_range data, double noise);

// Also loads the colours.
void draw_colour_bar(canvas *, const page *, const colouring *);

#endif
