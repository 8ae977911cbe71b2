// What one line of a coordinate file holds.
#ifndef FLOWINIT_OUTLINE_LINE_H
#define FLOWINIT_OUTLINE_LINE_H

#include <stdbool.h>

#include "base/pool.h"

typedef enum {
  BLANK_LINE,
  POINT_LINE,
  BRACKETED_LINE, // a point, but for a number such as (0.003), which may stand for its negative
  DAMAGED_LINE,   // no point, but more like one than like a title or a note
  TEXT_LINE
} line_kind;

typedef struct {
  const char *text;
  int number; // in its file
  line_kind kind;
  int fields, numbers; // `numbers` counts those before the first field that is not one
  double point[2];     // the first two of them
  bool starts_whole;   // whether the first field is digits alone, as in a section's name
} outline_line;

outline_line parse_outline_line(memory_pool *, const char *text, int number);

#endif
