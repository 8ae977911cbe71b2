// Where the plot and its colour bar go. That never depends on the values, so a movie holds
// still.
#include <math.h>

#include "axes.h"

// In ems. An axis's margin holds its ticks, labels and title.
static const double UPRIGHT_AXIS = 6, LEVEL_AXIS = 3.5, HEADING = 2.4, OVERHANG = 2;
static const double BAR = 0.9, BAR_GAP = 1.3, LEGEND_HEIGHT = 1.4, NARROWEST_PAGE = 24;
static const double TALLEST_PLOT = 2; // page widths

static int pixels(double ems, int em) { return (int)lround(ems * em); }
static int at_least_one(double length) { return (int)fmax(1, round(length)); }

// Beside a wide plot, a bar would be too short to read.
static bool is_key_beside(double aspect, page_key key) { return key == COLOUR_BAR && aspect <= 2; }

static int side_margins(int em, double aspect, page_key key) {
  const double right = is_key_beside(aspect, key) ? BAR_GAP + BAR + UPRIGHT_AXIS : OVERHANG;
  return pixels(UPRIGHT_AXIS + right, em);
}

static page arrange(int width, int em, box plot, double aspect, page_key key) {
  plot.x = pixels(UPRIGHT_AXIS, em) + (width - plot.width - side_margins(em, aspect, key)) / 2;
  plot.y = pixels(HEADING, em);
  int bottom = plot.y + plot.height + pixels(LEVEL_AXIS, em);
  box place = {plot.x + plot.width + pixels(BAR_GAP, em), plot.y, pixels(BAR, em), plot.height};
  if (!is_key_beside(aspect, key)) {
    place = (box){plot.x, bottom, plot.width, pixels(key == LEGEND ? LEGEND_HEIGHT : BAR, em)};
    bottom += place.height + pixels(key == LEGEND ? 0.3 : LEVEL_AXIS, em);
  }
  return (page){width, bottom + bottom % 2, em, plot, place};
}

page page_of_width(int width, double aspect, page_key key) {
  width -= width % 2;
  const int em = 5 + width / 64;
  const double across = fmin(width - side_margins(em, aspect, key), TALLEST_PLOT * width * aspect);
  const int plot_width = at_least_one(across);
  return arrange(width, em, (box){0, 0, plot_width, at_least_one(plot_width / aspect)}, aspect,
                 key);
}

page page_round_plot(int longer_side, double aspect, page_key key) {
  const int em = 5 + longer_side / 48;
  const box plot = {0, 0, at_least_one(longer_side * fmin(aspect, 1)),
                    at_least_one(longer_side / fmax(aspect, 1))};
  const int width = (int)fmax(plot.width + side_margins(em, aspect, key), NARROWEST_PAGE * em);
  return arrange(width + width % 2, em, plot, aspect, key);
}
