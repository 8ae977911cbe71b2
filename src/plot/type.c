// Sets a line of UTF-8 text on a canvas. Sizes are those of an em, in pixels.
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "canvas.h"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

// DejaVu Sans, which is built into the library so that pictures look the same everywhere.
__asm__(".pushsection .rodata\n"
        "font_file: .incbin \"" FLOWINIT_FONT "\"\n"
        ".popsection");
extern const unsigned char font_file[] __attribute__((visibility("hidden")));

static stbtt_fontinfo the_font;
static bool is_read;

static void read_font(void) {
  is_read =
      stbtt_GetFontOffsetForIndex(font_file, 0) == 0 && stbtt_InitFont(&the_font, font_file, 0);
}

// NULL if the file that the build found is no font.
static const stbtt_fontinfo *built_in_font(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  return pthread_once(&once, read_font) == 0 && is_read ? &the_font : NULL;
}

enum { LARGEST_GLYPH = 192 };            // pixels; the widest picture has an em of 133
static const double DIGIT_HEIGHT = 0.73; // ems

bool check_font(report *r) {
  return built_in_font() || fail(r, "cannot draw: this build's FLOWINIT_FONT is not a font");
}

static int next_glyph(const char **text) {
  const int lead = (uint8_t) * (*text)++;
  int code = lead & (lead < 0x80 ? 0x7f : lead < 0xe0 ? 0x1f : 0x0f);
  while ((**text & 0xc0) == 0x80 && code <= 0xffff)
    code = code << 6 | (*(*text)++ & 0x3f);
  return stbtt_FindGlyphIndex(built_in_font(), code);
}

static float scale_for(double size) {
  return stbtt_ScaleForMappingEmToPixels(built_in_font(), (float)size);
}

static double advance_of(int glyph, float scale) {
  int advance;
  stbtt_GetGlyphHMetrics(built_in_font(), glyph, &advance, NULL);
  return (double)scale * advance;
}

double text_length(const char *text, double size) {
  double length = 0;
  while (*text)
    length += advance_of(next_glyph(&text), scale_for(size));
  return length;
}

// `along` is from the canvas's left, or from its bottom for text that runs upward.
static void draw_glyph(const canvas *c, int glyph, float scale, double along, int baseline,
                       bool runs_upward) {
  const stbtt_fontinfo *font = built_in_font();
  const int start = (int)floor(along);
  const float shift = (float)(along - start);
  int left, top, right, bottom;
  stbtt_GetGlyphBitmapBoxSubpixel(font, glyph, scale, scale, shift, 0, &left, &top, &right,
                                  &bottom);
  const int width = (int)fmin(right - left, LARGEST_GLYPH);
  const int height = (int)fmin(bottom - top, LARGEST_GLYPH);
  uint8_t covers[LARGEST_GLYPH * LARGEST_GLYPH];
  memset(covers, 0, (size_t)width * (size_t)height);
  stbtt_MakeGlyphBitmapSubpixel(font, covers, width, height, width, scale, scale, shift, 0, glyph);
  for (int n = 0; n < width * height; n++) {
    const int u = start + left + n % width, v = baseline + top + n / width;
    paint_pixel(c, runs_upward ? v : u, runs_upward ? c->height - 1 - u : v, INK,
                covers[n] / 255.0);
  }
}

void draw_text(const canvas *c, const char *text, canvas_point at, type_style style) {
  const double margin = style.size / 4;
  const double room = (style.runs_upward ? c->height : c->width) - 2 * margin;
  const double size = style.size * fmin(1, room / fmax(text_length(text, style.size), 1));
  const double length = text_length(text, size);
  const int baseline = (int)lround((style.runs_upward ? at.x : at.y) + DIGIT_HEIGHT / 2 * size);
  double along = (style.runs_upward ? c->height - at.y : at.x) - style.anchor * length;
  along = fmax(margin, fmin(along, margin + room - length));
  while (*text) {
    const int glyph = next_glyph(&text);
    draw_glyph(c, glyph, scale_for(size), along, baseline, style.runs_upward);
    along += advance_of(glyph, scale_for(size));
  }
}
