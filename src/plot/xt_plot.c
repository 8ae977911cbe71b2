#include "xt_plot.h"

#include "colour_maps.h"

// The mean of the points in a pixel; or with none there, the nearest. The ends are points.
static double value_in_pixel(const double *row, int points, int x, int width) {
  const int64_t gaps = points - 1;
  const int64_t first = (x * gaps + width - 1) / width;
  const int64_t end = x == width - 1 ? points : ((x + 1) * gaps + width - 1) / width;
  if (end - first < 2)
    return row[((2 * x + 1) * gaps + width) / (2 * (int64_t)width)];
  double sum = 0;
  for (int64_t n = first; n < end; n++)
    sum += row[n];
  return sum / (double)(end - first);
}

void draw_xt_diagram(canvas *c, const page *p, const colouring *colours, const xt_diagram *d) {
  value_range times = {INFINITY, -INFINITY};
  widen_range(&times, d->times, (size_t)d->frames, SCALE_LINEAR);
  const plot_axis time = {scale_over(times, EVENLY, 0), "t"};
  const plot_axis distance = {scale_over((value_range){0, d->length}, EVENLY, 0), "distance"};
  const box plot = p->plot;
  for (int up = 0, frame = 0; up < plot.height && d->frames > 0; up++) {
    // A row of pixels shows the frame that is nearest in time.
    while (frame + 1 < d->frames &&
           position_on(&time.scale, (d->times[frame] + d->times[frame + 1]) / 2) <=
               (up + 0.5) / plot.height)
      frame++;
    const double *row = d->values + (size_t)frame * (size_t)d->points;
    uint8_t *pixels = pixel_at(c, plot.x, plot.y + plot.height - 1 - up);
    for (int x = 0; x < plot.width; x++)
      pixels[x] = shade_at(
          position_on(&colours->axis.scale, value_in_pixel(row, d->points, x, plot.width)));
  }
  draw_axis(c, p, plot, BOTTOM, &distance);
  draw_axis(c, p, plot, LEFT, &time);
  draw_colour_bar(c, p, colours);
}
