// A file is titles, then points, then notes. A line that could belong to either side of those
// borders is refused, since a lost or a false corner still makes a polygon.
#include "outline_file.h"

#include <math.h>
#include <string.h>

#include "outline_line.h"
#include "outline_order.h"
#include "source_file.h"

#define EXPECTED_POINT "expected a point's x and y, with decimal points"

enum {
  LEAST_FOR_STRAYS = 8, // among fewer points, a long thin spike is an ordinary shape
  MSES_DIVIDER = 999    // as x and y, it parts the elements of a wing
};

typedef struct {
  reader *reader;
  const char *path;
  outline_line *lines; // those that are not blank
  int count;
  int first, end; // of the lines from the first point to the last
} outline_file;

static bool refuse_line(const outline_file *f, int which, const char *reason) {
  const outline_line *line = &f->lines[which];
  return complain(f->reader->diagnostics, &(origin){f->path, line->text, line->number}, "%s",
                  reason);
}

static void split_into_lines(outline_file *f, const char *text) {
  memory_pool *pool = f->reader->pool;
  text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  for (int number = 1; *text; number++) {
    const size_t length = strcspn(text, "\r\n\x1a");
    const outline_line line =
        parse_outline_line(pool, pool_format(pool, "%.*s", (int)length, text), number);
    text += length + (text[length] != '\0') + (text[length] == '\r' && text[length + 1] == '\n');
    if (line.kind == BLANK_LINE)
      continue;
    f->lines = pool_grow(pool, f->lines, (size_t)f->count, sizeof line);
    f->lines[f->count++] = line;
    if (line.kind == POINT_LINE || line.kind == BRACKETED_LINE) {
      f->first = f->end == 0 ? f->count - 1 : f->first;
      f->end = f->count;
    }
  }
}

static bool check_points(const outline_file *f) {
  for (int n = f->first; n < f->end; n++) {
    const outline_line *line = &f->lines[n];
    if (line->kind == BRACKETED_LINE)
      return refuse_line(f, n,
                         "brackets may mark a negative value or a doubtful one; write the number "
                         "without them, with its sign");
    if (line->kind != POINT_LINE)
      return refuse_line(f, n, EXPECTED_POINT ", since more points follow; # starts a comment");
    if (line->point[0] == MSES_DIVIDER && line->point[1] == MSES_DIVIDER && n > f->first &&
        distance_between(line->point, line[-1].point) > MSES_DIVIDER)
      return refuse_line(f, n,
                         "another element starts here; give each a body and a file of its own");
  }
  return true;
}

// A row of numbers among the notes is a point too, as in a second surface with another column.
static bool check_notes(const outline_file *f) {
  for (int n = f->end; n < f->count; n++) {
    const outline_line *line = &f->lines[n];
    if (line->kind == DAMAGED_LINE &&
        (n == f->end || (line->numbers >= 2 && line->numbers == line->fields)))
      return refuse_line(f, n, EXPECTED_POINT "; if this is a note, start it with #");
  }
  return true;
}

static point_list points_of(const outline_file *f) {
  point_list list = {.count = f->end - f->first};
  list.items = pool_allocate(f->reader->pool, (size_t)list.count * sizeof *list.items);
  for (int n = 0; n < list.count; n++)
    memcpy(list.items[n], f->lines[f->first + n].point, sizeof *list.items);
  return list;
}

// The farthest that any point lies from the first: of a wing section, its chord.
static double size_of(point_list list) {
  double size = 0;
  for (int n = 1; n < list.count; n++)
    size = fmax(size, distance_between(list.items[0], list.items[n]));
  return size;
}

// A title may be the count of the points, or start with a whole number as "63 412 modified" does.
// MSES puts the four bounds of its grid under the title.
static bool check_titles(const outline_file *f, point_list loop) {
  int last = f->first - 1;
  if (last >= 0 && f->lines[last].numbers == 4 && f->lines[last].fields == 4)
    last--;
  if (last < 0 || f->lines[last].kind != DAMAGED_LINE)
    return true;
  const outline_line *line = &f->lines[last];
  const bool is_far = fabs(line->point[0] - loop.items[0][0]) > size_of(loop) / 4;
  return (line->starts_whole && (line->fields == 1 || is_far)) ||
         refuse_line(f, last, EXPECTED_POINT "; if this is a title, start it with #");
}

// How far, in sizes of the loop, a pair of whole numbers would stick out from between its ends as a
// needle. It is 0 for any likelier corner.
static double needle_length(const double *point, point_list loop) {
  if (loop.count < LEAST_FOR_STRAYS || point[0] != floor(point[0]) || point[1] != floor(point[1]))
    return 0;
  const double *start = loop.items[0], *end = loop.items[loop.count - 1];
  const double length = fmin(distance_between(point, start), distance_between(point, end));
  return length > 10 * distance_between(start, end) && length > size_of(loop) / 4
             ? length / size_of(loop)
             : 0;
}

// Two numbers may also be a title, such as "63 412", or counts that are wrong, or a note.
static bool find_loop(outline_file *f, point_list *loop) {
  memory_pool *pool = f->reader->pool;
  const point_list all = points_of(f), but_first = {all.items + 1, all.count - 1};
  *loop = in_one_loop(pool, all);
  if (starts_with_counts(all))
    return true;
  const point_list rest = in_one_loop(pool, but_first);
  const outline_line *first = &f->lines[f->first];
  const double stray = starts_with_nose(all) ? 0 : needle_length(first->point, rest);
  const bool is_closed =
      distance_between(rest.items[0], rest.items[rest.count - 1]) < size_of(rest) / 20;
  const bool is_name = first->starts_whole && first->point[0] > 0 && first->point[1] > 0;
  if (is_name && (starts_with_counts(but_first) || (stray > 2 && is_closed))) {
    *loop = rest;
    return true;
  }
  if (stray > 0)
    return refuse_line(
        f, f->first,
        "this lies far off the outline, and does not count the points of its two "
        "surfaces; start it with #, or if it is a corner, repeat it as the last point");
  const point_list but_last = in_one_loop(pool, (point_list){all.items, all.count - 1});
  return needle_length(all.items[all.count - 1], but_last) == 0 ||
         refuse_line(f, f->end - 1,
                     "this lies far off the outline; start it with #, or if it is a corner, repeat "
                     "it as the first point");
}

static bool check_count(const outline_file *f, const origin *named_at) {
  const int count = f->end - f->first;
  for (int n = 0; count == 0 && n < f->count; n++)
    if (f->lines[n].kind == DAMAGED_LINE && f->lines[n].fields > 1)
      return refuse_line(f, n, EXPECTED_POINT);
  return (count >= 3 && count <= MAX_POINTS) ||
         complain(f->reader->diagnostics, named_at,
                  "%s has %d points; it needs from 3 to %d, as x and y on each line, with decimal "
                  "points",
                  f->path, count, MAX_POINTS);
}

point_list read_outline_file(reader *r, const origin *named_at, const char *path) {
  const point_list none = {0};
  const char *text = read_source_file(r->diagnostics, path, named_at, &(size_t){0});
  if (!text)
    return none;
  outline_file f = {.reader = r, .path = path};
  split_into_lines(&f, text);
  point_list loop = none;
  return check_points(&f) && (f.end == 0 || check_notes(&f)) && check_count(&f, named_at) &&
                 find_loop(&f, &loop) && check_titles(&f, loop)
             ? loop
             : none;
}
