// A sheet of pixels with a palette. At one byte a pixel, it is quick to fill and to compress.
#ifndef FLOWINIT_PLOT_CANVAS_H
#define FLOWINIT_PLOT_CANVAS_H

#include <stddef.h>
#include <stdint.h>

#include "base/files.h"
#include "base/report.h"

// The palette has 16 levels of tint, each under 16 levels of ink, which smooth the edges of type
// and lines. A plot in colours has no tint, and puts its shades there.
enum { PAPER, LEVELS = 16, NOT_A_NUMBER = LEVELS, FIRST_SHADE, PALETTE_SIZE = LEVELS * LEVELS };
enum { SHADES = PALETTE_SIZE - FIRST_SHADE };    // odd, so that one is in the middle
typedef enum { INK = 1, TINT = LEVELS } pigment; // its stride in the palette

// In pixels from the top left.
typedef struct {
  int x, y, width, height;
} box;

typedef struct {
  int width, height;
  uint8_t *pixels; // the caller frees them
  uint8_t palette[PALETTE_SIZE][3];
} canvas;

bool open_canvas(canvas *, int width, int height, report *);

static inline uint8_t *pixel_at(const canvas *c, int x, int y) {
  return &c->pixels[(size_t)y * (size_t)c->width + (size_t)x];
}

// These leave out what falls off the canvas. `cover` is from 0 to 1.
void paint_pixel(const canvas *, int x, int y, pigment, double cover);
void ink_box(const canvas *, box);
void ink_round_box(const canvas *, box, int thickness);

typedef struct {
  double x, y;
} canvas_point;

typedef struct {
  pigment pigment;
  double thickness;
  box clip;
} pen;

// It has round ends, so one of no length is a dot.
void stroke(const canvas *, const pen *, canvas_point from, canvas_point to);

// type.c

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

// png_file.c
bool write_png(const canvas *, const file_name *, report *);

#endif
