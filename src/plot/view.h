// The cells that a picture shows, and how they lie on its page.
#ifndef FLOWINIT_PLOT_VIEW_H
#define FLOWINIT_PLOT_VIEW_H

#include "axes.h"
#include "geometry/plane.h"

enum { USUAL_WIDTH = 1024 }; // of a picture that has no cells to suit

typedef enum { NO_MIRROR, MIRROR_AT_START, MIRROR_AT_END } mirror_place;

// Along x or y.
typedef struct {
  int first, cells, bins; // without their reflections
  mirror_place mirror;
  double range[2]; // of a stretched axis, as a binning has it
  double length;   // over the least cell size
  plot_axis axis;  // with them
} view_span;

typedef struct {
  view_span x, y;
  bool is_curve, is_along_y;
  page page;
} view;

view view_of(const picture_settings *, const problem *);

typedef struct {
  int bin;
  bool is_reflected;
} bin_place;

// What lies at the nth of `count` equal parts of the axis, such as its pixels.
bin_place bin_under(const view_span *, int n, int count);

// field_plot.c

// `values` are the bins', bottom row first. Their reflections are multiplied by `mirror_sign`.
bool draw_field(canvas *, const view *, const colouring *, const double *values, double mirror_sign,
                report *);

// Draws the bodies over a field, with their true outlines. A part that is thinner than a pixel
// shows.
bool draw_bodies(const canvas *, const view *, const problem *, const segment_list *, report *);

// curve_plot.c

// `data` is the range of the values, and `noise` their relative rounding.
plot_axis curve_axis_of(const picture_settings *, value_range data, double noise);

// `values` and `exact`, which may be NULL, are the bins'. Their reflections are multiplied by
// `mirror_sign`.
void draw_curve(const canvas *, const view *, const plot_axis *, const double *values,
                const double *exact, double mirror_sign);

#endif
