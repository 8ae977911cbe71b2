#include "colour_bar.h"

#include <string.h>

#include "colour_maps.h"

static colour_map own_map(const char *shown, bool is_log) {
  if (strcmp(shown, "schlieren") == 0)
    return MAP_SCHLIEREN;
  const bool is_signed = strcmp(shown, "vorticity") == 0 || strcmp(shown, "divergence") == 0;
  return is_signed && !is_log ? MAP_DIVERGING : MAP_SEQUENTIAL;
}

colouring colouring_of(const picture_settings *settings, value_range data, double noise) {
  const char *shown = settings->show.name;
  const bool is_log = settings->scale == SCALE_LOG;
  const colour_map own = own_map(shown, is_log);
  const colour_map map = settings->colormap == UNSET ? own : (colour_map)settings->colormap;
  if (!isnan(settings->range[0])) {
    data = (value_range){settings->range[0], settings->range[1]};
    noise = 0;
  } else if (map == MAP_DIVERGING && (own == map || (data.low < 0 && data.high > 0))) {
    data = (value_range){fmin(data.low, -data.high), fmax(data.high, -data.low)};
  } else if (own == MAP_SCHLIEREN && !is_log) {
    data.low = 0;
  }
  const scale_spacing spacing = is_log ? BY_LOGARITHM : map == MAP_SCHLIEREN ? SATURATING : EVENLY;
  return (colouring){map, {scale_over(data, spacing, noise), shown}};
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
