// The lettering of a page: its heading, and axes with ticks, labels and a title.
#include "axes.h"

#include <stdio.h>

// In ems, outward from the frame.
static const double TICK = 0.35, MINOR_TICK = 0.2, LABEL_GAP = 0.6, TITLE_GAP = 0.95;
enum { LONGEST_NAME = 200, LONGEST_LINE = 512 };

bool open_page(canvas *c, const page *p, report *r) {
  return check_font(r) && open_canvas(c, p->width, p->height, r);
}

void draw_heading(const canvas *c, const page *p, const char *shown, double time) {
  char text[LONGEST_LINE];
  snprintf(text, sizeof text, isnan(time) ? "%.*s" : "%.*s at t = %s", LONGEST_NAME, shown,
           with_digits(time, 5).text);
  draw_text(c, text, (canvas_point){p->plot.x, p->plot.y - 1.2 * p->em}, (type_style){1.1 * p->em});
}

// Such as "(pressure − 101300) / 10⁻³".
static void make_title(char title[LONGEST_LINE], const plot_axis *axis, const tick_list *ticks) {
  const bool shifts = ticks->offset != 0, scales = ticks->exponent != 0;
  snprintf(title, LONGEST_LINE, "%s%.*s%s%s%s%s%s%s", shifts && scales ? "(" : "", LONGEST_NAME,
           axis->name, shifts ? (ticks->offset > 0 ? " − " : " + ") : "",
           shifts ? with_digits(fabs(ticks->offset), 15).text : "", shifts && scales ? ")" : "",
           scales ? " / " : "", scales ? power_of_ten(ticks->exponent).text : "",
           axis->is_stretched ? " (stretched)" : "");
}

// `out` pixels from a side of the box, at a position from 0 to 1 along it.
static canvas_point beside(box b, side s, double position, double out) {
  if (s == BOTTOM)
    return (canvas_point){b.x + position * b.width, b.y + b.height + out};
  return (canvas_point){s == LEFT ? b.x - out : b.x + b.width + out,
                        b.y + (1 - position) * b.height};
}

// A tick at an end continues the frame.
static void draw_tick(const canvas *c, box b, side s, double position, int length, int thickness) {
  const int extent = s == BOTTOM ? b.width : b.height;
  const double share = s == BOTTOM ? position : 1 - position;
  const int at = share < 1e-4       ? -thickness
                 : share > 1 - 1e-4 ? extent
                                    : (int)lround(share * extent - thickness / 2.0);
  ink_box(c, s == BOTTOM
                 ? (box){b.x + at, b.y + b.height, thickness, length}
                 : (box){s == LEFT ? b.x - length : b.x + b.width, b.y + at, length, thickness});
}

void draw_axis(const canvas *c, const page *p, box b, side s, const plot_axis *axis) {
  const bool is_upright = s != BOTTOM;
  const double em = p->em;
  const int thickness = 1 + p->em / 24;
  ink_round_box(c, b, thickness);
  tick_list ticks;
  choose_ticks(&ticks, &axis->scale, (is_upright ? b.height : b.width) / em, is_upright);
  double depth = is_upright ? 0 : 0.9 * em; // of the labels
  for (const tick *t = ticks.items; t < ticks.items + ticks.count; t++) {
    const char *label = t->label.text;
    draw_tick(c, b, s, t->position, thickness + (int)(em * (*label ? TICK : MINOR_TICK)),
              thickness);
    draw_text(c, label, beside(b, s, t->position, LABEL_GAP * em + (is_upright ? 0 : depth / 2)),
              (type_style){em, s == LEFT    ? 1
                               : s == RIGHT ? 0
                                            : 0.5});
    depth = is_upright ? fmax(depth, text_length(label, em)) : depth;
  }
  char title[LONGEST_LINE];
  make_title(title, axis, &ticks);
  draw_text(c, title, beside(b, s, 0.5, (LABEL_GAP + TITLE_GAP) * em + depth),
            (type_style){em, 0.5, is_upright});
}
