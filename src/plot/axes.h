// The lettering of a page: its heading, and axes with ticks, labels and a title.
#ifndef FLOWINIT_PLOT_AXES_H
#define FLOWINIT_PLOT_AXES_H

#include "page.h"
#include "scale.h"

bool open_page(canvas *, const page *, report *);

// A time of NaN is left out.
void draw_heading(const canvas *, const page *, const char *shown, double time);

typedef struct {
  plot_scale scale;
  const char *name;
  bool is_stretched; // out of proportion to the other axis, which its title then says
} plot_axis;

// Frames the box, and puts the axis on its left, right or bottom.
void draw_axis(const canvas *, const page *, box, side, const plot_axis *);

#endif
