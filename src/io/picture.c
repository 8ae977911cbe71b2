#include "picture.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SHADES = 254, INK = SHADES, PAPER, MARGIN = 12, BAR_HEIGHT = 14, NARROWEST = 400 };
enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, DOT = 2, ADVANCE = (GLYPH_WIDTH + 1) * DOT };

typedef struct {
  png_byte *pixels;
  int width, height;
} sheet;

static png_byte encoded(double linear) {
  const double v = fmin(fmax(linear, 0), 1);
  return (png_byte)lround(255 * (v < 0.0031308 ? 12.92 * v : 1.055 * pow(v, 1 / 2.4) - 0.055));
}

// From lightness, chroma and hue in Oklab (Ottosson 2020), where equal steps look equal.
static void from_oklab(double lightness, double chroma, double degrees, png_byte rgb[3]) {
  const double a = chroma * cos(degrees * M_PI / 180), b = chroma * sin(degrees * M_PI / 180);
  const double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  rgb[0] = encoded(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s);
  rgb[1] = encoded(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s);
  rgb[2] = encoded(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

// Lightness is linear in the value, or in its distance from the middle.
static void fill_palette(colour_map map, png_byte palette[][3]) {
  for (int n = 0; n < SHADES; n++) {
    const double f = (double)n / (SHADES - 1), away = fabs(2 * f - 1);
    if (map == MAP_SEQUENTIAL)
      from_oklab(0.26 + 0.68 * f, 0.125 - 0.14 * f + 0.19 * f * f, 305 - 200 * f, palette[n]);
    else if (map == MAP_DIVERGING)
      from_oklab(0.98 - 0.56 * away, 0.16 * sin(away * 1.9), f < 0.5 ? 258 : 28, palette[n]);
    else
      from_oklab(1 - f, 0, 0, palette[n]);
  }
  memset(palette[INK], 0x20, 3);
  memset(palette[PAPER], 0xff, 3);
}

static const double SCHLIEREN_GAIN = 15; // brings out weak waves beside shocks

// `f` is the position in the range.
static png_byte shade(colour_map map, double f) {
  f = fmin(fmax(f, 0), 1);
  return (png_byte)lround((SHADES - 1) * (map == MAP_SCHLIEREN ? -expm1(-SCHLIEREN_GAIN * f) : f));
}

static png_byte *pixel(const sheet *s, int x, int y) {
  return &s->pixels[(size_t)y * (size_t)s->width + (size_t)x];
}

// `alignment` is 0, 1 or 2: the text starts at `x`, is centred on it, or ends there.
static void draw_number(const sheet *s, double value, int x, int y, int alignment) {
  static const char letters[] = "0123456789.-+e";
  static const png_byte glyphs[][GLYPH_HEIGHT] = {
      {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},   {14, 17, 1, 2, 4, 8, 31},
      {30, 1, 1, 14, 1, 1, 30},     {2, 6, 10, 18, 31, 2, 2},  {31, 16, 30, 1, 1, 17, 14},
      {14, 16, 16, 30, 17, 17, 14}, {31, 1, 2, 4, 4, 8, 8},    {14, 17, 17, 14, 17, 17, 14},
      {14, 17, 17, 15, 1, 1, 14},   {0, 0, 0, 0, 0, 12, 12},   {0, 0, 0, 14, 0, 0, 0},
      {0, 4, 4, 31, 4, 4, 0},       {0, 0, 14, 17, 31, 16, 14}};
  char text[16];
  x -= snprintf(text, sizeof text, "%.4g", value + 0.0) * ADVANCE * alignment / 2;
  for (const char *c = text; *c && strchr(letters, *c); c++, x += ADVANCE)
    for (int down = 0; down < GLYPH_HEIGHT * DOT; down++)
      for (int along = 0; along < GLYPH_WIDTH * DOT; along++)
        if (glyphs[strchr(letters, *c) - letters][down / DOT] >> (GLYPH_WIDTH - 1 - along / DOT) &
            1)
          *pixel(s, x + along, y + down) = INK;
}

static void draw(const picture *p, const sheet *s) {
  double low = INFINITY, high = -INFINITY;
  for (size_t n = 0; n < (size_t)p->columns * (size_t)p->rows; n++) {
    low = fmin(low, p->values[n]);
    high = fmax(high, p->values[n]);
  }
  high = p->map == MAP_DIVERGING ? fmax(high, -low) : high;
  low = p->map == MAP_DIVERGING ? -high : p->map == MAP_SCHLIEREN ? 0 : low;
  const double if_uniform = p->map == MAP_SCHLIEREN ? 0 : 0.5;

  memset(s->pixels, PAPER, (size_t)s->width * (size_t)s->height);
  for (int y = 0; y < p->height; y++) {
    const int row = (2 * (p->height - 1 - y) + 1) * p->rows / (2 * p->height);
    for (int x = 0; x < p->width; x++) {
      const double value = p->values[row * p->columns + (2 * x + 1) * p->columns / (2 * p->width)];
      *pixel(s, (s->width - p->width) / 2 + x, MARGIN + y) =
          shade(p->map, high > low ? (value - low) / (high - low) : if_uniform);
    }
  }
  const int bar_top = p->height + 2 * MARGIN, bar_width = s->width - 2 * MARGIN;
  for (int y = 0; y < BAR_HEIGHT; y++)
    for (int x = 0; x < bar_width; x++)
      *pixel(s, MARGIN + x, bar_top + y) = shade(MAP_SEQUENTIAL, (double)x / (bar_width - 1));
  const double middle = p->map == MAP_SCHLIEREN ? high * M_LN2 / SCHLIEREN_GAIN : (low + high) / 2;
  const double labels[] = {low, middle, high};
  for (int n = 0; n <= 2; n++)
    draw_number(s, labels[n], MARGIN + bar_width * n / 2, bar_top + BAR_HEIGHT + MARGIN / 2, n);
}

bool write_picture(const picture *p, const file_name *name, report *r) {
  sheet s = {NULL, (p->width < NARROWEST ? NARROWEST : p->width) + 2 * MARGIN,
             p->height + 3 * MARGIN + BAR_HEIGHT + GLYPH_HEIGHT * DOT};
  s.pixels = allocate_or_fail(r, (size_t)s.width, (size_t)s.height);
  if (!s.pixels)
    return false;
  png_byte palette[PAPER + 1][3];
  fill_palette(p->map, palette);
  draw(p, &s);
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)s.width,
                     .height = (png_uint_32)s.height,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = PAPER + 1};
  FILE *file = begin_file(name, r);
  if (file && !png_image_write_to_stdio(&image, file, 0, s.pixels, 0, palette))
    fail_to_write(r, name, ferror(file) ? strerror(errno) : image.message);
  free(s.pixels);
  return end_file(file, name, r);
}
