#include "field_plot.h"

#include <stdlib.h>
#include <string.h>

#include "colour_maps.h"

static void shade_row(uint8_t *restrict pixels, const bin_place *columns, int width,
                      const double *values, const double signs[2], plot_scale scale) {
  for (int x = 0; x < width; x++) {
    const bin_place at = columns[x];
    const bool repeats =
        x > 0 && at.bin == columns[x - 1].bin && at.is_reflected == columns[x - 1].is_reflected;
    pixels[x] = repeats ? pixels[x - 1]
                        : shade_at(position_on(&scale, signs[at.is_reflected] * values[at.bin]));
  }
}

bool draw_field(canvas *c, const view *v, const colouring *colours, const double *values,
                double mirror_sign, report *r) {
  const box plot = v->page.plot;
  bin_place *columns = allocate_or_fail(r, (size_t)plot.width, sizeof *columns), above = {-1};
  if (!columns)
    return false;
  for (int x = 0; x < plot.width; x++)
    columns[x] = bin_under(&v->x, x, plot.width);
  for (int y = 0; y < plot.height; y++) {
    const bin_place row = bin_under(&v->y, plot.height - 1 - y, plot.height);
    uint8_t *pixels = pixel_at(c, plot.x, plot.y + y);
    if (row.bin == above.bin && row.is_reflected == above.is_reflected)
      memcpy(pixels, pixels - c->width, (size_t)plot.width);
    else
      shade_row(pixels, columns, plot.width, values + (size_t)row.bin * (size_t)v->x.bins,
                (double[]){row.is_reflected ? mirror_sign : 1, mirror_sign}, colours->axis.scale);
    above = row;
  }
  free(columns);
  draw_axis(c, &v->page, plot, BOTTOM, &v->x.axis);
  draw_axis(c, &v->page, plot, LEFT, &v->y.axis);
  draw_colour_bar(c, &v->page, colours);
  return true;
}
