#include "plot.h"

#include <stdlib.h>
#include <string.h>

#include "view.h"

static const double XT_ASPECT = 1.2;

// Values that differ by less, as a share of their size, are drawn as one: rounding is not a flow.
static const double DOUBLE_NOISE = 1e-12, SINGLE_NOISE = 1e-6;

binning bins_of_picture(const picture_settings *settings, const problem *p) {
  const view v = view_of(settings, p);
  return (binning){{v.x.first, v.y.first, v.x.cells, v.y.cells},
                   v.x.bins,
                   v.y.bins,
                   {{v.x.range[0], v.x.range[1]}, {v.y.range[0], v.y.range[1]}}};
}

static double mirror_sign_of(const picture *p, const view *v) {
  const bool in_x = v->x.mirror != NO_MIRROR && !v->is_along_y;
  const bool in_y = v->y.mirror != NO_MIRROR && (v->is_along_y || !v->is_curve);
  return (in_x && p->parity == ODD_IN_X) || (in_y && p->parity == ODD_IN_Y) ? -1 : 1;
}

// With the exact solution, and with reflections that change sign.
static value_range range_shown(const picture *p, size_t count, double mirror_sign) {
  const scale_choice scale = (scale_choice)p->settings->scale;
  value_range range = p->range;
  if (p->exact)
    widen_range(&range, p->exact, count, scale);
  if (mirror_sign < 0 && scale == SCALE_LINEAR)
    widen_range(&range, (double[]){-range.low, -range.high}, 2, scale);
  for (size_t n = 0; mirror_sign < 0 && scale == SCALE_LOG && n < count; n++)
    widen_range(&range, &(double){-p->values[n]}, 1, scale);
  return range;
}

bool plot_picture(const picture *p, const file_name *name, report *r) {
  const view v = view_of(p->settings, p->problem);
  const double sign = mirror_sign_of(p, &v);
  const value_range range = range_shown(p, (size_t)v.x.bins * (size_t)v.y.bins, sign);
  const double noise = p->problem->precision == PRECISION_SINGLE ? SINGLE_NOISE : DOUBLE_NOISE;
  canvas c;
  if (!open_page(&c, &v.page, r))
    return false;
  draw_heading(&c, &v.page, p->settings->show.name, p->time);
  if (v.is_curve) {
    const plot_axis axis = curve_axis_of(p->settings, range, noise);
    draw_curve(&c, &v, &axis, p->values, p->exact, sign);
  } else {
    const colouring colours = colouring_of(p->settings, range, noise);
    if (draw_field(&c, &v, &colours, p->values, sign, r) &&
        strcmp(p->settings->show.name, "solid") != 0)
      draw_bodies(&c, &v, p->problem, p->outlines, r);
  }
  const bool is_written = is_clean(r) && write_png(&c, name, r);
  free(c.pixels);
  return is_written;
}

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

static void draw_xt_diagram(canvas *c, const page *p, const colouring *colours,
                            const xt_diagram *d) {
  value_range times = EMPTY_RANGE;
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

bool plot_xt_diagram(const xt_diagram *d, const file_name *name, report *r) {
  value_range range = EMPTY_RANGE;
  widen_range(&range, d->values, (size_t)d->points * (size_t)d->frames, SCALE_LINEAR);
  const colouring colours = own_colouring(d->quantity, range, DOUBLE_NOISE);
  const page sheet = page_of_width(USUAL_WIDTH, XT_ASPECT, COLOUR_BAR);
  canvas c;
  if (!open_page(&c, &sheet, r))
    return false;
  draw_heading(&c, &sheet, d->quantity, NAN);
  draw_xt_diagram(&c, &sheet, &colours, d);
  const bool is_written = write_png(&c, name, r);
  free(c.pixels);
  return is_written;
}
