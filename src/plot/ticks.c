// Chooses round values to mark on a scale, and their labels.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "axes.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static void append(numeral *n, const char *text) {
  const size_t used = strlen(n->text);
  snprintf(n->text + used, sizeof n->text - used, "%s", text);
}

numeral power_of_ten(int exponent) {
  static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  char plain[16];
  snprintf(plain, sizeof plain, "%d", exponent);
  numeral n = {"10"};
  for (const char *c = plain; *c; c++)
    append(&n, is_digit(*c) ? raised[*c - '0'] : "⁻");
  return n;
}

// From what printf makes of a finite number. Whatever else it holds is the locale's decimal point.
static numeral typeset(const char *plain) {
  numeral n = {""};
  for (; *plain && *plain != 'e'; plain++) {
    if (is_digit(*plain))
      append(&n, (char[]){*plain, '\0'});
    else if (*plain == '-')
      append(&n, "−");
    else if (is_digit(plain[1]))
      append(&n, ".");
  }
  if (*plain) {
    append(&n, "×");
    append(&n, power_of_ten((int)strtol(plain + 1, NULL, 10)).text);
  }
  return n;
}

// Adding 0 takes the sign from a zero.
numeral with_decimals(double value, int decimals) {
  char plain[32];
  snprintf(plain, sizeof plain, "%.*f", decimals, value + 0.0);
  return typeset(plain);
}

numeral with_digits(double value, int most_digits) {
  char plain[32];
  snprintf(plain, sizeof plain, "%.*g", most_digits, value + 0.0);
  return typeset(plain);
}

static const double ROUNDING = 1e-6; // of a step, or of the axis: what is this near an end is on it

typedef struct {
  tick_list *ticks;
  const plot_scale *scale;
  double length;
  bool is_upright;
} tick_search;

// In ems along the axis, with a share of the gap to the next.
static double room_for(const tick_search *s, const numeral *label) {
  return s->is_upright ? 1.4 : text_length(label->text, 1) + 0.8;
}

// Of two labels that would touch, the first to be offered stays.
static void offer(const tick_search *s, double value, numeral label) {
  const double position = position_on(s->scale, value);
  bool fits = position > -ROUNDING && position < 1 + ROUNDING && s->ticks->count < MAX_TICKS;
  for (const tick *t = s->ticks->items; fits && t < s->ticks->items + s->ticks->count; t++)
    fits = *label.text ? fabs(position - t->position) * s->length >=
                             (room_for(s, &label) + room_for(s, &t->label)) / 2
                       : fabs(position - t->position) > ROUNDING;
  if (fits)
    s->ticks->items[s->ticks->count++] = (tick){position, label};
}

// Steps are numbered: ..., 0.5, 1, 2, 5, 10, ... are ..., -1, 0, 1, 2, 3, ...
static int exponent_of_step(int step) { return (int)floor(step / 3.0); }

static double size_of_step(int step) {
  const int exponent = exponent_of_step(step);
  return (double[]){1, 2, 5}[step - 3 * exponent] * pow(10, exponent);
}

static int step_of_at_least(double size) {
  int step = 3 * (int)floor(log10(size));
  while (size_of_step(step) < size)
    step++;
  return step;
}

static int leading_exponent(double low, double high) {
  return (int)floor(log10(fmax(fabs(low), fabs(high))) + ROUNDING);
}

static void choose_units(tick_list *ticks, value_range range, int finest_step) {
  const int last = exponent_of_step(finest_step);
  if (leading_exponent(range.low, range.high) - last > 3) {
    const double unit = pow(10, ceil(log10(range.high - range.low)));
    ticks->offset = unit * round((range.low + range.high) / 2 / unit);
  }
  const int first = leading_exponent(range.low - ticks->offset, range.high - ticks->offset);
  ticks->exponent = first > 3 || last < -3 ? first : 0;
}

static double first_multiple(double from, double size) { return ceil(from / size - ROUNDING); }
static double last_multiple(double to, double size) { return floor(to / size + ROUNDING); }

static void offer_multiples(const tick_search *s, int step) {
  const tick_list *ticks = s->ticks;
  const double size = size_of_step(step);
  const double first = first_multiple(s->scale->range.low - ticks->offset, size);
  const double last = last_multiple(s->scale->range.high - ticks->offset, size);
  const int decimals = (int)fmax(0, ticks->exponent - exponent_of_step(step));
  for (int n = 0; n <= last - first; n++) {
    const double value = (last - n) * size;
    offer(s, ticks->offset + value, with_decimals(value / pow(10, ticks->exponent), decimals));
  }
}

static void choose_even_ticks(const tick_search *s) {
  const value_range range = s->scale->range;
  const double gap = s->is_upright ? 2.8 : 4.6; // ems, which hold the longest label
  int step = step_of_at_least((range.high - range.low) * fmax(fmin(gap / s->length, 1), 0.12));
  while (last_multiple(range.high, size_of_step(step)) <=
         first_multiple(range.low, size_of_step(step)))
    step--; // until there are two
  choose_units(s->ticks, range, step);
  offer_multiples(s, step);
}

// Most of the bar is given to the lowest tenth of the range, so finer steps fill in there.
static void choose_saturating_ticks(const tick_search *s) {
  const double extent = s->scale->range.high - s->scale->range.low;
  const int coarsest = step_of_at_least(extent / 10), finest = step_of_at_least(extent / 100);
  choose_units(s->ticks, s->scale->range, finest);
  for (int step = coarsest; step >= finest; step--)
    offer_multiples(s, step);
}

static void choose_decade_ticks(const tick_search *s) {
  const double low = log10(s->scale->range.low), high = log10(s->scale->range.high);
  const double decade = s->length / (high - low); // ems
  const int stride = (int)size_of_step(step_of_at_least(fmax(1, (s->is_upright ? 2 : 4) / decade)));
  const int first = (int)floor(low), last = (int)last_multiple(high, 1);
  const bool is_plain = low >= -3 - ROUNDING && last <= 3, is_short = high - low < 2.5;
  s->ticks->exponent = is_short && !is_plain ? first + 1 : 0;
  const double unit = pow(10, s->ticks->exponent);
  for (int n = first; n <= last; n++)
    if (n % stride == 0)
      offer(s, pow(10, n),
            is_plain || is_short ? with_digits(pow(10, n) / unit, 4) : power_of_ten(n));
  for (int step = 3 * first; is_short && step < 3 * last + 3; step++)
    offer(s, size_of_step(step), with_digits(size_of_step(step) / unit, 4));
  for (int n = first; n <= last && high - low < 8 && decade > 3; n++)
    for (int digit = 2; digit < 10; digit++)
      offer(s, digit * pow(10, n), (numeral){""});
}

void choose_ticks(tick_list *ticks, const plot_scale *scale, double length, bool is_upright) {
  *ticks = (tick_list){0};
  const tick_search search = {ticks, scale, length, is_upright};
  if (scale->spacing == SATURATING)
    choose_saturating_ticks(&search);
  else if (scale->spacing == BY_LOGARITHM && scale->range.high >= 10 * scale->range.low)
    choose_decade_ticks(&search);
  else
    choose_even_ticks(&search);
}
