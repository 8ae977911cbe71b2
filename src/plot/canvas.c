#include "canvas.h"

#include <math.h>

bool open_canvas(canvas *c, int width, int height, report *r) {
  static const double tint[3] = {31, 119, 200}, ink = 20;
  *c = (canvas){width, height, allocate_or_fail(r, (size_t)width, (size_t)height)};
  for (int n = 0; n < PALETTE_SIZE; n++) {
    const int tint_level = n / TINT, ink_level = n % LEVELS;
    for (int channel = 0; channel < 3; channel++) {
      const double under = 255 + (tint[channel] - 255) * tint_level / (LEVELS - 1);
      c->palette[n][channel] = (uint8_t)lround(under + (ink - under) * ink_level / (LEVELS - 1));
    }
  }
  return c->pixels != NULL;
}

// The greater cover wins, so that strokes which overlap at a joint do not thicken it.
void paint_pixel(const canvas *c, int x, int y, pigment p, double cover) {
  if (x < 0 || x >= c->width || y < 0 || y >= c->height)
    return;
  uint8_t *pixel = pixel_at(c, x, y);
  const int added = (int)(cover * (LEVELS - 1) + 0.5) - *pixel / (int)p % LEVELS;
  if (added > 0)
    *pixel += added * (int)p;
}

void ink_box(const canvas *c, box b) {
  for (int y = b.y; y < b.y + b.height; y++)
    for (int x = b.x; x < b.x + b.width; x++)
      paint_pixel(c, x, y, INK, 1);
}

void ink_round_box(const canvas *c, box b, int thickness) {
  ink_box(c, (box){b.x - thickness, b.y - thickness, b.width + 2 * thickness, thickness});
  ink_box(c, (box){b.x - thickness, b.y + b.height, b.width + 2 * thickness, thickness});
  ink_box(c, (box){b.x - thickness, b.y, thickness, b.height});
  ink_box(c, (box){b.x + b.width, b.y, thickness, b.height});
}

static int clipped(double at, int start, int length) {
  return (int)fmin(fmax(at, start), start + length);
}

// A pixel's cover comes from its centre's distance to the segment.
void stroke(const canvas *c, const pen *p, canvas_point from, canvas_point to) {
  const double reach = (p->thickness + 1) / 2, dx = to.x - from.x, dy = to.y - from.y;
  const double per_square = 1 / fmax(dx * dx + dy * dy, 1e-12);
  const int left = clipped(fmin(from.x, to.x) - reach, p->clip.x, p->clip.width);
  const int right = clipped(fmax(from.x, to.x) + reach + 1, p->clip.x, p->clip.width);
  const int top = clipped(fmin(from.y, to.y) - reach, p->clip.y, p->clip.height);
  const int bottom = clipped(fmax(from.y, to.y) + reach + 1, p->clip.y, p->clip.height);
  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x++) {
      const double u = x + 0.5 - from.x, v = y + 0.5 - from.y;
      const double along = (u * dx + v * dy) * per_square;
      const double share = along < 0 ? 0 : along > 1 ? 1 : along;
      const double across = u - share * dx, down = v - share * dy;
      const double cover = reach - sqrt(across * across + down * down);
      if (cover > 0)
        paint_pixel(c, x, y, p->pigment, cover < 1 ? cover : 1);
    }
}
