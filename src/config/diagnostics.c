#include "diagnostics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_LENGTH = 160 };

const origin *origin_of(const config_setting_t *s) { return s ? config_setting_get_hook(s) : NULL; }

const char *place_of(diagnostics *d, const origin *at) {
  return at->line > 0 ? pool_format(d->pool, "%s:%d", at->file, at->line) : at->file;
}

bool complain(diagnostics *d, const origin *at, const char *format, ...) {
  refuse(d->report, "%s", "");
  if (++d->count == MAX_COMPLAINTS + 1)
    elaborate(d->report, "\n(further mistakes are not shown)");
  if (d->count > MAX_COMPLAINTS)
    return false;
  char cause[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  elaborate(d->report, "%s%s%s%s", d->count > 1 ? "\n" : "", at ? place_of(d, at) : "",
            at ? ": " : "", cause);
  if (!at || at->line == 0)
    return false;
  const char *line = at->text + strspn(at->text, " \t");
  int length = (int)strcspn(line, "\r\n");
  if (length > SHOWN_LENGTH)
    for (length = SHOWN_LENGTH; length > 0 && (line[length] & 0xc0) == 0x80;)
      length--; // not in the middle of a character
  if (length > 0)
    elaborate(d->report, "\n%6d | %.*s", at->line, length, line);
  return false;
}

void point_into(diagnostics *d, const char *text, const char *where) {
  enum { CONTEXT = 50 };
  const char *start = where - text > CONTEXT ? where - CONTEXT : text;
  if (d->count <= MAX_COMPLAINTS)
    elaborate(d->report, "\n         %.*s\n         %*s^", 2 * CONTEXT, start, (int)(where - start),
              "");
}
