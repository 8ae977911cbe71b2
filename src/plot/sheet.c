// Small pictures of one quantity in several flows, with one colour bar.
#include <stdlib.h>

#include "plot.h"
#include "view.h"

static const double MOST_ASPECT = 6, LABEL_SHARE = 0.16, GAP_SHARE = 0.04; // of a picture's place

static void draw_thumbnail(const canvas *c, box at, tile bins, const double *values,
                           const plot_scale *scale) {
  for (int y = 0; y < at.height; y++)
    for (int x = 0; x < at.width; x++)
      *pixel_at(c, at.x + x, at.y + y) = shade_at(
          position_on(scale, values[(at.height - 1 - y) * bins.height / at.height * bins.width +
                                    x * bins.width / at.width]));
}

bool plot_sheet(const contact_sheet *s, const file_name *name, report *r) {
  const double aspect = fmin(fmax(s->aspect, 1 / MOST_ASPECT), MOST_ASPECT);
  const int across = (int)fmin(ceil(sqrt(s->count / aspect)), s->count),
            down = (s->count + across - 1) / across;
  const size_t size = (size_t)s->bins.width * (size_t)s->bins.height;
  const page sheet = page_of_width(
      USUAL_WIDTH, aspect * across / down * (1 - LABEL_SHARE) / (1 - GAP_SHARE), COLOUR_BAR);
  value_range range = EMPTY_RANGE;
  widen_range(&range, s->values, (size_t)s->count * size, SCALE_LINEAR);
  const colouring colours = own_colouring(s->quantity, range, 1e-7);
  canvas c;
  if (!check_font(r) || !open_page(&c, &sheet, r))
    return false;
  const int width = sheet.plot.width / across, height = sheet.plot.height / down,
            label = (int)(LABEL_SHARE * height);
  for (int n = 0; n < s->count; n++) {
    const box at = {sheet.plot.x + n % across * width, sheet.plot.y + n / across * height + label,
                    (int)((1 - GAP_SHARE) * width), height - label};
    draw_text(&c, with_decimals(n, 0).text, (canvas_point){at.x, at.y - 0.45 * label},
              (type_style){fmin(0.7 * label, sheet.em)});
    draw_thumbnail(&c, at, s->bins, s->values + (size_t)n * size, &colours.axis.scale);
  }
  draw_colour_bar(&c, &sheet, &colours);
  const bool is_written = write_png(&c, name, r);
  free(c.pixels);
  return is_written;
}
