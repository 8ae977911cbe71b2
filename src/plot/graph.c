// One quantity against another, as a line through given points.
#include <stdlib.h>

#include "plot.h"
#include "view.h"

static const double GRAPH_ASPECT = 1.6;
enum { MOST_DOTS = 100, PANEL_WIDTH = 600 };

static plot_axis axis_over(const graph *g, int axis) {
  const scale_choice scale = axis ? g->scale : SCALE_LINEAR;
  value_range range = EMPTY_RANGE;
  for (int n = 0; n < g->count; n++)
    widen_range(&range, &g->points[n][axis], 1, scale);
  if (axis)
    widen_range(&range, &g->level, 1, scale);
  const picture_settings settings = {
      .show.name = axis ? g->y_name : g->x_name, .range = {NAN, NAN}, .scale = scale};
  return curve_axis_of(&settings, range, 1e-12);
}

static bool draw_graph(canvas *own, const graph *g, page sheet, report *r) {
  const box plot = sheet.plot;
  const plot_axis x = axis_over(g, 0), y = axis_over(g, 1);
  const pen line = {TINT, 0.13 * sheet.em, plot}, dot = {TINT, 0.32 * sheet.em, plot},
            thin = {INK, 0.06 * sheet.em, plot};
  canvas c;
  if (!check_font(r) || !open_page(&c, &sheet, r))
    return false;
  canvas_point last = {NAN, NAN};
  for (int n = 0; n < g->count; n++) {
    const double across = position_on(&x.scale, g->points[n][0]),
                 up = position_on(&y.scale, g->points[n][1]);
    const canvas_point here = {plot.x + across * plot.width,
                               isfinite(across + up) ? plot.y + (1 - up) * plot.height : NAN};
    if (!isnan(here.y) && !g->is_scattered)
      stroke(&c, &line, isnan(last.y) ? here : last, here);
    if (!isnan(here.y) && (g->count <= MOST_DOTS || g->is_scattered))
      stroke(&c, &dot, here, here);
    last = here;
  }
  const double level = plot.y + (1 - position_on(&y.scale, g->level)) * plot.height;
  if (isfinite(level)) {
    stroke(&c, &thin, (canvas_point){plot.x, level}, (canvas_point){plot.x + plot.width, level});
    draw_text(&c, g->level_name, (canvas_point){plot.x + sheet.em, level - sheet.em},
              (type_style){sheet.em});
  }
  draw_axis(&c, &sheet, plot, BOTTOM, &x);
  draw_axis(&c, &sheet, plot, LEFT, &y);
  *own = c;
  return true;
}

bool plot_graphs(const graph *all, int count, const file_name *name, report *r) {
  const page sheet =
      page_of_width(count > 1 ? PANEL_WIDTH : USUAL_WIDTH, count > 1 ? 1 : GRAPH_ASPECT, LEGEND);
  canvas whole = {0}, panel;
  for (int n = 0; n < count && is_clean(r) && draw_graph(&panel, &all[n], sheet, r); n++) {
    if (n == 0 && open_canvas(&whole, count * panel.width, panel.height, r))
      memcpy(whole.palette, panel.palette, sizeof whole.palette);
    for (int y = 0; y < panel.height && is_clean(r); y++)
      memcpy(pixel_at(&whole, n * panel.width, y), pixel_at(&panel, 0, y), (size_t)panel.width);
    free(panel.pixels);
  }
  if (is_clean(r))
    write_png(&whole, name, r);
  free(whole.pixels);
  return is_clean(r);
}
