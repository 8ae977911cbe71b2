#include "colour_maps.h"

#include <math.h>
#include <string.h>

// In Oklab (Ottosson 2020), where equal steps look equal.
typedef struct {
  double lightness, chroma, hue; // the hue is in degrees
} oklab;

// Lightness is linear in the position, or in its distance from the middle.
static oklab colour_at(colour_map map, double f) {
  const double away = fabs(2 * f - 1);
  switch (map) {
  case MAP_SEQUENTIAL:
    return (oklab){0.26 + 0.68 * f, 0.125 - 0.14 * f + 0.19 * f * f, 305 - 200 * f};
  case MAP_DIVERGING:
    return (oklab){0.98 - 0.56 * away, 0.16 * sin(away * 1.9), f < 0.5 ? 258 : 28};
  case MAP_HEAT:
    return (oklab){0.15 + 0.83 * f, 0.03 + 0.64 * f * (1 - f), 5 + 10 * f + 90 * f * f};
  case MAP_GRAY: return (oklab){0.1 + 0.9 * f};
  default: return (oklab){1 - f};
  }
}

// Returns whether sRGB has the colour.
static bool to_linear_rgb(oklab c, double rgb[3]) {
  const double a = c.chroma * cos(c.hue * M_PI / 180), b = c.chroma * sin(c.hue * M_PI / 180);
  const double l = pow(c.lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = pow(c.lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = pow(c.lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  rgb[0] = 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s;
  rgb[1] = -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s;
  rgb[2] = -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s;
  return fmin(fmin(rgb[0], rgb[1]), rgb[2]) >= 0 && fmax(fmax(rgb[0], rgb[1]), rgb[2]) <= 1;
}

static uint8_t encoded(double linear) {
  const double v = fmin(fmax(linear, 0), 1);
  return (uint8_t)lround(255 * (v < 0.0031308 ? 12.92 * v : 1.055 * pow(v, 1 / 2.4) - 0.055));
}

void load_colour_map(canvas *c, colour_map map) {
  for (int n = 0; n < SHADES; n++) {
    oklab colour = colour_at(map, (double)n / (SHADES - 1));
    double rgb[3];
    while (!to_linear_rgb(colour, rgb) && colour.chroma > 1e-3)
      colour.chroma *= 0.99; // clipping would change the lightness
    for (int channel = 0; channel < 3; channel++)
      c->palette[FIRST_SHADE + n][channel] = encoded(rgb[channel]);
  }
  memcpy(c->palette[NOT_A_NUMBER], (uint8_t[]){255, 0, 255}, 3); // magenta, which no map has
}
