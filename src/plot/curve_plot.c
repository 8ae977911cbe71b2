// A quantity along a grid that is one cell high or wide.
#include <stdio.h>

#include "view.h"

static const double HEADROOM = 0.05; // of the range, so that a plateau does not lie on the frame
static const double LINE = 0.13, EXACT_LINE = 0.06, DOT = 0.32, SAMPLE = 1.6, GAP = 0.5; // ems

plot_axis curve_axis_of(const picture_settings *settings, value_range data, double noise) {
  const scale_spacing spacing = settings->scale == SCALE_LOG ? BY_LOGARITHM : EVENLY;
  value_range range = {settings->range[0], settings->range[1]};
  if (isnan(range.low)) {
    const plot_scale tight = scale_over(data, spacing, noise);
    const double more = HEADROOM / tight.factor, low = tight.range.low, high = tight.range.high;
    range = spacing == EVENLY ? (value_range){low - more, high + more}
                              : (value_range){low / exp(more), high * exp(more)};
  }
  return (plot_axis){scale_over(range, spacing, 0), settings->show.name};
}

typedef struct {
  pen line;
  double dot; // its thickness; or 0
} curve_style;

static void draw_dot(const canvas *c, const curve_style *style, canvas_point at) {
  if (style->dot > 0)
    stroke(c, &(pen){style->line.pigment, style->dot, style->line.clip}, at, at);
}

static int points_along(const view_span *s) { return s->bins * (s->mirror == NO_MIRROR ? 1 : 2); }

// A value that the scale cannot show leaves a gap.
static void trace(const canvas *c, const curve_style *style, const view_span *along,
                  const plot_scale *scale, const double *values, double mirror_sign) {
  const box plot = style->line.clip;
  const int count = points_along(along);
  canvas_point last = {NAN, NAN};
  for (int n = 0; n < count; n++) {
    const bin_place at = bin_under(along, n, count);
    const double position =
        position_on(scale, (at.is_reflected ? mirror_sign : 1) * values[at.bin]);
    const double height = fmin(fmax(position, -1e6), 1e6);
    const canvas_point here = {plot.x + (n + 0.5) * plot.width / count,
                               isfinite(position) ? plot.y + (1 - height) * plot.height : NAN};
    if (!isnan(here.y)) {
      stroke(c, &style->line, isnan(last.y) ? here : last, here);
      draw_dot(c, style, here);
    }
    last = here;
  }
}

// Returns where the next entry starts.
static double draw_entry(const canvas *c, const page *p, curve_style style, const char *text,
                         double x) {
  const double em = p->em, y = p->key.y + p->key.height / 2.0;
  style.line.clip = p->key;
  stroke(c, &style.line, (canvas_point){x + GAP * em, y},
         (canvas_point){x + (GAP + SAMPLE) * em, y});
  draw_dot(c, &style, (canvas_point){x + (GAP + SAMPLE / 2) * em, y});
  x += (SAMPLE + 2 * GAP) * em;
  draw_text(c, text, (canvas_point){x, y}, (type_style){em});
  return x + text_length(text, em) + em;
}

void draw_curve(const canvas *c, const view *v, const plot_axis *axis, const double *values,
                const double *exact, double mirror_sign) {
  const page *p = &v->page;
  const view_span *along = v->is_along_y ? &v->y : &v->x;
  const bool has_dots = p->plot.width >= DOT * p->em * points_along(along);
  const curve_style computed = {{TINT, fmax(LINE * p->em, 1.5), p->plot}, has_dots * DOT * p->em};
  const curve_style thin = {{INK, fmax(EXACT_LINE * p->em, 0.8), p->plot}};
  const int cells = along->cells;
  char text[32];
  snprintf(text, sizeof text, "%d cell%s", cells, plural(cells));
  trace(c, &computed, along, &axis->scale, values, mirror_sign);
  const double next = draw_entry(c, p, computed, text, p->key.x);
  if (exact) {
    trace(c, &thin, along, &axis->scale, exact, mirror_sign);
    draw_entry(c, p, thin, "exact", next);
  }
  draw_axis(c, p, p->plot, BOTTOM, &along->axis);
  draw_axis(c, p, p->plot, LEFT, axis);
}
