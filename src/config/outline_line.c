#include "outline_line.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t,;\""
#define DIGITS "0123456789"

typedef struct {
  const char *text;
  bool is_number, has_doubtful_sign;
  double value;
} field;

// Old tables bracket a value that is doubtful, and others one that is negative.
static field parse_field(memory_pool *pool, const char *text, int length) {
  const bool is_bracketed = text[0] == '(' && text[length - 1] == ')';
  char *bare = pool_format(pool, "%.*s", length - 2 * is_bracketed, text + is_bracketed), *end;
  char *fortran_exponent = strpbrk(bare, "dD");
  if (fortran_exponent)
    *fortran_exponent = 'e';
  const double value = strtod(bare, &end);
  return (field){.text = pool_format(pool, "%.*s", length, text),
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

static bool is_like_decimal(field f) { return strchr(f.text, '.') && strpbrk(f.text, DIGITS); }

// Such as "1.0 0.0 tail", "1.0 ......", "1.0 nan", "l.0 0.5" or "0.95-0.01", and not "E 387",
// "20 nov 2005" or "8.5% thick".
static bool is_like_point(const outline_line *line, field x, field y) {
  if (line->numbers >= 2)
    return true;
  if (line->numbers == 1)
    return !has_word(line->text) || (line->fields == 2 && is_like_decimal(x));
  return is_like_decimal(x) && !has_word(line->text) &&
         (!is_letter(*x.text) || (y.is_number && is_like_decimal(y)));
}

outline_line parse_outline_line(memory_pool *pool, const char *text, int number) {
  outline_line line = {.text = text, .number = number};
  field first[3] = {{.text = ""}, {.text = ""}, {.text = ""}};
  while (*(text += strspn(text, SEPARATORS)) && *text != '#') {
    const int length = (int)strcspn(text, SEPARATORS "#");
    const field f = parse_field(pool, text, length);
    if (line.fields < 3)
      first[line.fields] = f;
    line.numbers += f.is_number && line.numbers == line.fields;
    line.fields++;
    text += length;
  }
  const field x = first[0], y = first[1];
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
