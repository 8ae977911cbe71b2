// Draws a small array of values as a PNG with a colour bar.
#ifndef FLOWINIT_PICTURE_H
#define FLOWINIT_PICTURE_H

#include "base/files.h"
#include "config/config.h"

typedef struct {
  const double *values; // bottom row first
  int columns, rows;
  int width, height; // in pixels, without the margins and the bar
  colour_map map;
} picture;

bool write_picture(const picture *, const file_name *, report *);

#endif
