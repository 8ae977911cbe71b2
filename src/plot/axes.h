// A page, and what letters it: numerals, ticks, axes and the colour bar.
#ifndef FLOWINIT_PLOT_AXES_H
#define FLOWINIT_PLOT_AXES_H

#include "canvas.h"
#include "scale.h"

// page.c
typedef struct {
  int width, height; // even, as video needs
  int em;            // the size of the type, in pixels
  box plot, key;     // the key is a colour bar, or a curve's legend
} page;

typedef enum { COLOUR_BAR, LEGEND } page_key;

// `aspect` is the plot's width over its height.
page page_of_width(int width, double aspect, page_key);
page page_round_plot(int longer_side, double aspect, page_key);

// Numbers as print has them, in UTF-8 and in any locale: with a true minus, and raised
// powers.

typedef struct {
  char text[64];
} numeral;

numeral with_decimals(double value, int decimals);
numeral with_digits(double value, int most_digits);
numeral power_of_ten(int exponent);

// ticks.c
enum { MAX_TICKS = 96 };

typedef struct {
  double position; // on the scale
  numeral label;   // empty for a minor tick
} tick;

// So that it has at most four digits, a label shows (value - offset) / 10^exponent.
typedef struct {
  tick items[MAX_TICKS];
  int count, exponent;
  double offset;
} tick_list;

// For an axis that is `length` ems long. No two labels touch.
void choose_ticks(tick_list *, const plot_scale *, double length, bool is_upright);

// axes.c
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

// colours.c

// For a position on the colour bar. What lies past an end has that end's shade.
static inline uint8_t shade_at(double position) {
  if (position >= 0 && position <= 1)
    return (uint8_t)(FIRST_SHADE + 0.5 + position * (SHADES - 1));
  return position < 0 ? FIRST_SHADE : position > 1 ? FIRST_SHADE + SHADES - 1 : NOT_A_NUMBER;
}

// How a quantity's values become colours, and the bar that shows it.

typedef struct {
  colour_map map;
  plot_axis axis;
} colouring;

// `data` is the range of the values, and `noise` their relative rounding.
colouring colouring_of(const picture_settings *, value_range data, double noise);
colouring own_colouring(const char *quantity, value_range data, double noise);

// Also loads the colours.
void draw_colour_bar(canvas *, const page *, const colouring *);

#endif
