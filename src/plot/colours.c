// The colour maps, in each of which equal steps look equal, and the colour bar.
#include <math.h>
#include <string.h>

#include "axes.h"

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

static void load_colour_map(canvas *c, colour_map map) {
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

static colour_map own_map(const char *shown, bool is_log) {
  if (strcmp(shown, "schlieren") == 0)
    return MAP_SCHLIEREN;
  const bool is_signed = strcmp(shown, "vorticity") == 0 || strcmp(shown, "divergence") == 0;
  return is_signed && !is_log ? MAP_DIVERGING : MAP_SEQUENTIAL;
}

static colouring colouring_over(value_range range, const char *shown, colour_map map, bool is_log,
                                double noise) {
  const scale_spacing spacing = is_log ? BY_LOGARITHM : map == MAP_SCHLIEREN ? SATURATING : EVENLY;
  return (colouring){map, {scale_over(range, spacing, noise), shown}};
}

static colouring colouring_to_fit(value_range data, const char *shown, colour_map map, bool is_log,
                                  double noise) {
  const colour_map own = own_map(shown, is_log);
  if (map == MAP_DIVERGING && (own == map || (data.low < 0 && data.high > 0)))
    data = (value_range){fmin(data.low, -data.high), fmax(data.high, -data.low)};
  else if (own == MAP_SCHLIEREN && !is_log)
    data.low = 0;
  return colouring_over(data, shown, map, is_log, noise);
}

colouring own_colouring(const char *shown, value_range data, double noise) {
  return colouring_to_fit(data, shown, own_map(shown, false), false, noise);
}

colouring colouring_of(const picture_settings *settings, value_range data, double noise) {
  const char *shown = settings->show.name;
  const bool is_log = settings->scale == SCALE_LOG;
  const colour_map map =
      settings->colormap == UNSET ? own_map(shown, is_log) : (colour_map)settings->colormap;
  const value_range given = {settings->range[0], settings->range[1]};
  return isnan(given.low) ? colouring_to_fit(data, shown, map, is_log, noise)
                          : colouring_over(given, shown, map, is_log, 0);
}

void draw_colour_bar(canvas *c, const page *p, const colouring *colours) {
  const box bar = p->key;
  const bool is_upright = bar.y == p->plot.y;
  load_colour_map(c, colours->map);
  for (int y = 0; y < bar.height; y++)
    for (int x = 0; x < bar.width; x++)
      *pixel_at(c, bar.x + x, bar.y + y) =
          shade_at(is_upright ? 1 - (y + 0.5) / bar.height : (x + 0.5) / bar.width);
  draw_axis(c, p, bar, is_upright ? RIGHT : BOTTOM, &colours->axis);
}
