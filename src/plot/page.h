// Where the plot and its colour bar go. That never depends on the values, so a movie holds still.
#ifndef FLOWINIT_PLOT_PAGE_H
#define FLOWINIT_PLOT_PAGE_H

#include "canvas.h"

typedef struct {
  int width, height; // even, as video needs
  int em;            // the size of the type, in pixels
  box plot, key;     // the key is a colour bar, or a curve's legend
} page;

typedef enum { COLOUR_BAR, LEGEND } key_kind;

// `aspect` is the plot's width over its height.
page page_of_width(int width, double aspect, key_kind);
page page_round_plot(int longer_side, double aspect, key_kind);

#endif
