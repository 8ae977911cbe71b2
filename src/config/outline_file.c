#include "outline_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "source_file.h"

#define SEPARATORS " \t,;\""

typedef enum { BLANK_LINE, POINT_LINE, OTHER_LINE } line_kind;

// A third column must be 0, so that 0,5 and 0,1 with decimal commas are not taken for points.
static line_kind parse_line(const char *line, double point[2]) {
  int count = 0;
  bool is_flat = true;
  for (char *end; *(line += strspn(line, SEPARATORS)) && *line != '#'; line = end, count++) {
    const bool is_bracketed = *line == '('; // as old tables mark a value that they rounded
    const double value = strtod(line + is_bracketed, &end);
    if (end == line + is_bracketed || !isfinite(value))
      return OTHER_LINE;
    end += is_bracketed && *end == ')';
    if (*end && !strchr(SEPARATORS "#", *end))
      return OTHER_LINE;
    if (count < 2)
      point[count] = value;
    is_flat &= count < 2 || (count == 2 && value == 0);
  }
  return count == 0 ? BLANK_LINE : count > 1 && is_flat ? POINT_LINE : OTHER_LINE;
}

static void reverse(double (*points)[2], int count) {
  for (int low = 0, high = count - 1; low < high; low++, high--)
    for (int axis = 0; axis < 2; axis++) {
      const double kept = points[low][axis];
      points[low][axis] = points[high][axis];
      points[high][axis] = kept;
    }
}

// Lednicer's layout starts with each surface's count, and lists both from the leading edge. Some
// files start with the count of all their points instead, on a line of its own, which reads as a
// title.
static point_list in_one_loop(point_list list) {
  const double upper = list.items[0][0], lower = list.items[0][1];
  if (upper < 2 || lower < 2 || upper != floor(upper) || upper + lower != list.count - 1)
    return list;
  const double *nose = list.items[1], *other = list.items[1 + (int)upper],
               *tail = list.items[(int)upper];
  if (hypot(other[0] - nose[0], other[1] - nose[1]) > hypot(other[0] - tail[0], other[1] - tail[1]))
    return list;
  reverse(list.items + 1, (int)upper);
  return (point_list){list.items + 1, list.count - 1};
}

point_list read_outline_file(reader *r, const origin *named_at, const char *path) {
  const point_list none = {0};
  const char *text = read_source_file(r->diagnostics, path, named_at, &(size_t){0});
  if (!text)
    return none;
  text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  point_list list = none;
  for (int number = 1; *text; number++) {
    const size_t length = strcspn(text, "\r\n\x1a");
    const char *line = pool_format(r->pool, "%.*s", (int)length, text);
    double point[2] = {0};
    const line_kind kind = parse_line(line, point);
    text += length + (text[length] != '\0') + (text[length] == '\r' && text[length + 1] == '\n');
    if (kind == OTHER_LINE && list.count > 0) {
      complain(r->diagnostics, &(origin){path, line, number},
               "expected a point's x and y, with decimal points");
      return none;
    }
    if (kind != POINT_LINE)
      continue;
    list.items = pool_grow(r->pool, list.items, (size_t)list.count, sizeof *list.items);
    memcpy(list.items[list.count++], point, sizeof point);
  }
  if (list.count >= 3 && list.count <= MAX_POINTS)
    return in_one_loop(list);
  complain(r->diagnostics, named_at,
           "%s has %d points; it needs from 3 to %d, as x and y on each line, with decimal points",
           path, list.count, MAX_POINTS);
  return none;
}
