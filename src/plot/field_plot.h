// A quantity over x and y, in colours.
#ifndef FLOWINIT_PLOT_FIELD_PLOT_H
#define FLOWINIT_PLOT_FIELD_PLOT_H

#include "colour_bar.h"
#include "view.h"

// `values` are the bins', bottom row first. Their reflections are multiplied by `mirror_sign`.
bool draw_field(canvas *, const view *, const colouring *, const double *values, double mirror_sign,
                report *);

#endif
