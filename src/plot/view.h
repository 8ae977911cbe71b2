// The cells that a picture shows, and how they lie on its page.
#ifndef FLOWINIT_PLOT_VIEW_H
#define FLOWINIT_PLOT_VIEW_H

#include "axes.h"
#include "config/config.h"

enum { USUAL_WIDTH = 1024 }; // of a picture that has no cells to suit

typedef enum { NO_MIRROR, MIRROR_AT_START, MIRROR_AT_END } mirror_place;

// Along x or y.
typedef struct {
  int first, cells, bins; // without their reflections
  mirror_place mirror;
  plot_axis axis; // with them
} view_span;

typedef struct {
  view_span x, y;
  bool is_curve, is_along_y;
  page page;
} view;

view view_of(const picture_settings *, const config *);

typedef struct {
  int bin;
  bool is_reflected;
} bin_place;

// What lies at the nth of `count` equal parts of the axis, such as its pixels.
bin_place bin_under(const view_span *, int n, int count);

#endif
