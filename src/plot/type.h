// Sets a line of UTF-8 text on a canvas. Sizes are those of an em, in pixels.
#ifndef FLOWINIT_PLOT_TYPE_H
#define FLOWINIT_PLOT_TYPE_H

#include "canvas.h"

// The others need this to have passed.
bool check_font(report *);

double text_length(const char *text, double size);

typedef struct {
  double size;
  double anchor; // the share of the text that comes before its point
  bool runs_upward;
} type_style;

// The point is at half the height of a digit. Text that would leave the canvas is moved along its
// line, and made smaller if that is not enough.
void draw_text(const canvas *, const char *text, canvas_point, type_style);

#endif
