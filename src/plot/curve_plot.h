// A quantity along a grid that is one cell high or wide.
#ifndef FLOWINIT_PLOT_CURVE_PLOT_H
#define FLOWINIT_PLOT_CURVE_PLOT_H

#include "view.h"

// `data` is the range of the values, and `noise` their relative rounding.
plot_axis curve_axis_of(const picture_settings *, value_range data, double noise);

// `values` and `exact`, which may be NULL, are the bins'. Their reflections are multiplied by
// `mirror_sign`.
void draw_curve(const canvas *, const view *, const plot_axis *, const double *values,
                const double *exact, double mirror_sign);

#endif
