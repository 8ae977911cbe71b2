#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

static void append(report *r, const char *format, va_list arguments) {
  const size_t used = strlen(r->message);
  vsnprintf(r->message + used, sizeof r->message - used, format, arguments);
}

static void begin(report *r, flowinit_status status, const char *format, va_list arguments) {
  if (!is_clean(r))
    return;
  r->status = status;
  r->message[0] = '\0';
  append(r, format, arguments);
}

bool fail(report *r, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin(r, FLOWINIT_FAILED, format, arguments);
  va_end(arguments);
  return false;
}

bool refuse(report *r, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin(r, FLOWINIT_BAD_INPUT, format, arguments);
  va_end(arguments);
  return false;
}

bool fail_to(report *r, const char *verb, const char *path) {
  return fail(r, "cannot %s %s: %s", verb, path, strerror(errno));
}

void elaborate(report *r, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(r, format, arguments);
  va_end(arguments);
}

void *allocate_or_fail(report *r, size_t count, size_t size) {
  void *memory = calloc(count > 0 ? count : 1, size);
  if (!memory)
    refuse(r, "cannot allocate %s of host memory", bytes_text((double)count * (double)size).text);
  return memory;
}

short_text bytes_text(double bytes) {
  static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  int unit = 0;
  for (; bytes >= 999.5 && unit + 1 < LENGTH_OF(units); unit++)
    bytes /= 1000;
  short_text result;
  snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
  return result;
}
