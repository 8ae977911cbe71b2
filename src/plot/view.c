#include "view.h"

#include "grid/grid.h"
#include "problem/axes.h"

enum { SHORTEST_LONG_SIDE = 768, LONGEST_SIDE = 2048 }; // of a plot, unless a width is given
static const double THINNEST = 16, STRETCHED = 8, CURVE_ASPECT = 1.6;

static double within(double value, double low, double high) { return fmin(fmax(value, low), high); }
static int copies_of(const view_span *s) { return s->mirror == NO_MIRROR ? 1 : 2; }

// Where a place lies among the cells: edge n is at n.
static double place_in_cells(const problem *p, int axis, double place) {
  const int n = cell_holding(&p->mesh, axis, place - centre_along(&p->mesh, axis));
  return n + (place - edge_of_domain(p, axis, n)) / size_in_domain(&p->mesh, axis, n);
}

// A window grows to whole cells, and to its mirror. One that was not given is NaN.
static view_span span_of(const problem *p, int axis, const double window[2], mirror_place mirror) {
  const mesh *m = &p->mesh;
  const double rounding = 1e-6;
  const bool is_whole = isnan(window[0]);
  const int cells = count_along(m, axis);
  int first = 0, end = cells;
  if (!is_whole && mirror != MIRROR_AT_START)
    first = (int)within(floor(place_in_cells(p, axis, window[0]) + rounding), 0, cells - 1);
  if (!is_whole && mirror != MIRROR_AT_END)
    end = (int)within(ceil(place_in_cells(p, axis, window[1]) - rounding), first + 1, cells);
  const double low = edge_of_domain(p, axis, first), high = edge_of_domain(p, axis, end);
  const value_range shown = {mirror == MIRROR_AT_START ? 2 * low - high : low,
                             mirror == MIRROR_AT_END ? 2 * high - low : high};
  view_span s = {first,
                 end - first,
                 1,
                 mirror,
                 {0, 0},
                 end - first,
                 {scale_over(shown, EVENLY, 0), axis ? "y" : "x"}};
  if (m->axes[axis].is_stretched) {
    s.range[0] = offset_along(m, axis, first, -0.5);
    s.range[1] = offset_along(m, axis, end - 1, 0.5);
    s.length = (high - low) / spacing_along(m, axis);
  }
  return s;
}

static mirror_place mirror_of(const picture_settings *settings, side start, side end) {
  return settings->mirror == (int)start ? MIRROR_AT_START
         : settings->mirror == (int)end ? MIRROR_AT_END
                                        : NO_MIRROR;
}

static void fit_bins(view_span *s, int pixels) {
  s->bins = (int)within(floor((double)pixels / copies_of(s)), 1,
                        s->range[0] < s->range[1] ? pixels : s->cells);
}

// A whole number of pixels for each cell, or of cells for each pixel.
static int longer_side_for(double cells) {
  return (int)(cells < SHORTEST_LONG_SIDE ? cells * ceil(SHORTEST_LONG_SIDE / cells)
                                          : ceil(cells / ceil(cells / LONGEST_SIDE)));
}

static void lay_out_field(view *v, int64_t width, const mesh *m) {
  const double across = v->x.length * copies_of(&v->x);
  const double up = v->y.length * copies_of(&v->y);
  double aspect = across / up * (m->dx / m->dy);
  v->y.axis.is_stretched = aspect > THINNEST * (1 + 1e-9);
  v->x.axis.is_stretched = aspect < (1 - 1e-9) / THINNEST;
  aspect = v->y.axis.is_stretched ? STRETCHED : v->x.axis.is_stretched ? 1 / STRETCHED : aspect;
  const double cells = round(aspect >= 1 ? fmax(across, up * aspect) : fmax(up, across / aspect));
  v->page = width == UNSET ? page_round_plot(longer_side_for(cells), aspect, COLOUR_BAR)
                           : page_of_width((int)width, aspect, COLOUR_BAR);
  fit_bins(&v->x, v->page.plot.width);
  fit_bins(&v->y, v->page.plot.height);
}

view view_of(const picture_settings *settings, const problem *p) {
  const mesh *m = &p->mesh;
  view v = {span_of(p, 0, settings->window, mirror_of(settings, LEFT, RIGHT)),
            span_of(p, 1, settings->window + 2, mirror_of(settings, BOTTOM, TOP)),
            m->nx == 1 || m->ny == 1, m->nx == 1 && m->ny > 1};
  if (v.is_curve) {
    const int width = settings->width == UNSET ? USUAL_WIDTH : (int)settings->width;
    v.page = page_of_width(width, CURVE_ASPECT, LEGEND);
    fit_bins(v.is_along_y ? &v.y : &v.x, v.page.plot.width);
  } else {
    lay_out_field(&v, settings->width, m);
  }
  return v;
}

bin_place bin_under(const view_span *s, int n, int count) {
  bool is_reflected = false;
  if (s->mirror != NO_MIRROR) {
    const int half = count - count / 2; // an odd part in the middle is not a reflection
    is_reflected = s->mirror == MIRROR_AT_START ? n < count - half : n >= half;
    n = (is_reflected ? count - 1 - n : n) - (s->mirror == MIRROR_AT_START ? count - half : 0);
    count = half;
  }
  return (bin_place){(int)((2 * (int64_t)n + 1) * s->bins / (2 * (int64_t)count)), is_reflected};
}
