// The colour maps, in each of which equal steps look equal.
#ifndef FLOWINIT_PLOT_COLOUR_MAPS_H
#define FLOWINIT_PLOT_COLOUR_MAPS_H

#include "canvas.h"
#include "config/config.h"

// Puts its shades in the canvas's palette.
void load_colour_map(canvas *, colour_map);

// For a position on the colour bar. What lies past an end has that end's shade.
static inline uint8_t shade_at(double position) {
  if (position >= 0 && position <= 1)
    return (uint8_t)(FIRST_SHADE + 0.5 + position * (SHADES - 1));
  return position < 0 ? FIRST_SHADE : position > 1 ? FIRST_SHADE + SHADES - 1 : NOT_A_NUMBER;
}

#endif
