// Chooses round values to mark on a scale, and their labels.
#ifndef FLOWINIT_PLOT_TICKS_H
#define FLOWINIT_PLOT_TICKS_H

#include "numerals.h"
#include "scale.h"

enum { MAX_TICKS = 96 };

typedef struct {
  double position; // on the scale
  numeral label;   // empty for a minor tick
} tick;

// So that it has at most four digits, a label shows (value - offset) / 10^exponent.
typedef struct {
  tick items[MAX_TICKS];
  int count, exponent;
  double offset;
} tick_list;

// For an axis that is `length` ems long. No two labels touch.
void choose_ticks(tick_list *, const plot_scale *, double length, bool is_upright);

#endif
