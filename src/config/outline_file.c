// A body's coordinate file, as airfoil collections and spreadsheets write it.
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "diagnostics.h"
#include "math/power.h"
#include "reader.h"
#include "settings.h"

// What one line of a coordinate file holds.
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

#define SEPARATORS " \t,;\""
#define DIGITS "0123456789"

typedef struct {
  const char *text;
  bool is_number, has_doubtful_sign;
  double value;
} line_field;

// Old tables bracket a value that is doubtful, and others one that is negative.
static line_field parse_field(memory_pool *pool, const char *text, int length) {
  const bool is_bracketed = text[0] == '(' && text[length - 1] == ')';
  char *bare = pool_format(pool, "%.*s", length - 2 * is_bracketed, text + is_bracketed), *end;
  char *fortran_exponent = strpbrk(bare, "dD");
  if (fortran_exponent)
    *fortran_exponent = 'e';
  const double value = strtod(bare, &end);
  return (line_field){.text = pool_format(pool, "%.*s", length, text),
                      .is_number = end > bare && !*end && !strpbrk(bare, "xX") && isfinite(value),
                      .has_doubtful_sign = is_bracketed && value != 0 && !strchr("+-", *bare),
                      .value = value};
}

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

static bool has_word(const char *text) {
  for (; *text && *text != '#'; text++)
    if (is_letter(text[0]) && is_letter(text[1]))
      return true;
  return false;
}

static bool is_like_decimal(line_field f) { return strchr(f.text, '.') && strpbrk(f.text, DIGITS); }

// Such as "1.0 0.0 tail", "1.0 ......", "1.0 nan", "l.0 0.5" or "0.95-0.01", and not "E 387",
// "20 nov 2005" or "8.5% thick".
static bool is_like_point(const outline_line *line, line_field x, line_field y) {
  if (line->numbers >= 2)
    return true;
  if (line->numbers == 1)
    return !has_word(line->text) || (line->fields == 2 && is_like_decimal(x));
  return is_like_decimal(x) && !has_word(line->text) &&
         (!is_letter(*x.text) || (y.is_number && is_like_decimal(y)));
}

static outline_line parse_outline_line(memory_pool *pool, const char *text, int number) {
  outline_line line = {.text = text, .number = number};
  line_field first[3] = {{.text = ""}, {.text = ""}, {.text = ""}};
  while (*(text += strspn(text, SEPARATORS)) && *text != '#') {
    const int length = (int)strcspn(text, SEPARATORS "#");
    const line_field f = parse_field(pool, text, length);
    if (line.fields < 3)
      first[line.fields] = f;
    line.numbers += f.is_number && line.numbers == line.fields;
    line.fields++;
    text += length;
  }
  const line_field x = first[0], y = first[1];
  line.point[0] = x.value;
  line.point[1] = y.value;
  line.starts_whole = x.text[strspn(x.text, DIGITS)] == '\0';
  // A third column must be 0, so that 0,5 and 0,1 with decimal commas are not taken for points.
  if (line.numbers == line.fields &&
      (line.fields == 2 || (line.fields == 3 && first[2].value == 0)))
    line.kind = x.has_doubtful_sign || y.has_doubtful_sign ? BRACKETED_LINE : POINT_LINE;
  else if (line.fields > 0)
    line.kind = is_like_point(&line, x, y) ? DAMAGED_LINE : TEXT_LINE;
  return line;
}

// Lednicer's order, which lists both surfaces of a wing section from the same edge.

static double distance_between(const double a[2], const double b[2]) {
  return hypotenuse(a[0] - b[0], a[1] - b[1]);
}

// Positive if the point lies to the left of the line.
static double side_of(const double *from, const double *to, const double *point) {
  return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

// The ends of the two surfaces, if the second starts at `split`.
typedef struct {
  const double *nose, *tail, *other_nose, *other_tail;
} surface_ends;

static surface_ends ends_of(point_list list, int split) {
  return (surface_ends){list.items[0], list.items[split - 1], list.items[split],
                        list.items[list.count - 1]};
}

static bool lie_side_by_side(surface_ends e) {
  const double near = distance_between(e.tail, e.other_nose) / 4;
  return distance_between(e.nose, e.other_nose) < near &&
         distance_between(e.tail, e.other_tail) < near;
}

// Taken as a polygon, the list jumps from each tail to the other nose. If those two edges touch or
// cross, it is no simple polygon.
static bool jumps_meet(surface_ends e) {
  return side_of(e.tail, e.other_nose, e.nose) * side_of(e.tail, e.other_nose, e.other_tail) <= 0 &&
         side_of(e.other_tail, e.nose, e.tail) * side_of(e.other_tail, e.nose, e.other_nose) <= 0;
}

static point_list without_first(point_list list) {
  return (point_list){list.items + 1, list.count - 1};
}

// Whether the first "point" is the counts of two such surfaces, which follow it.
static bool starts_with_counts(point_list list) {
  const double upper = list.items[0][0], lower = list.items[0][1];
  if (upper < 2 || lower < 2 || upper != floor(upper) || upper + lower != list.count - 1)
    return false;
  const surface_ends e = ends_of(without_first(list), (int)upper);
  return lie_side_by_side(e) || jumps_meet(e);
}

static bool has_only_short_steps(point_list list, int split) {
  const double jump = distance_between(list.items[split - 1], list.items[split]);
  for (int n = 1; n < list.count; n++)
    if (n != split && distance_between(list.items[n - 1], list.items[n]) > jump / 2)
      return false;
  return true;
}

// Returns where the second surface starts, or 0.
static int find_split(point_list list) {
  for (int split = 2; split <= list.count - 2; split++) {
    const surface_ends e = ends_of(list, split);
    if (lie_side_by_side(e) && (jumps_meet(e) || has_only_short_steps(list, split)))
      return split;
  }
  return 0;
}

// If the second point is the nose of both, the first is something else.
// Whether two such surfaces start at the first point, with no counts.
static bool starts_with_nose(point_list list) {
  const int split = find_split(list);
  return split > 0 && (distance_between(list.items[0], list.items[split]) == 0 ||
                       distance_between(list.items[1], list.items[split]) > 0);
}

// The points once round the outline, without any counts. A list in another order is only copied.
static point_list in_one_loop(memory_pool *pool, point_list list) {
  const bool is_counted = starts_with_counts(list);
  const int split = is_counted ? (int)list.items[0][0] : find_split(list);
  if (is_counted)
    list = without_first(list);
  const point_list loop = {pool_allocate(pool, (size_t)list.count * sizeof *list.items),
                           list.count};
  for (int n = 0; n < list.count; n++)
    memcpy(loop.items[n], list.items[n < split ? split - 1 - n : n], sizeof *list.items);
  return loop;
}

// A file is titles, then points, then notes. A line that could belong to either side of those
// borders is refused, since a lost or a false corner still makes a polygon.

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
  outline_file f = {
      .reader = r, .path = path, .lines = pool_grow(r->pool, NULL, 0, sizeof *f.lines)};
  split_into_lines(&f, text);
  point_list loop = none;
  return check_points(&f) && (f.end == 0 || check_notes(&f)) && check_count(&f, named_at) &&
                 find_loop(&f, &loop) && check_titles(&f, loop)
             ? loop
             : none;
}
