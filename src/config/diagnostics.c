#include "diagnostics.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"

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

const char *read_source_file(diagnostics *d, const char *path, const origin *named_at,
                             size_t *bytes_read) {
  const size_t room = MAX_CONFIG_BYTES - *bytes_read;
  char *text = NULL;
  size_t length = 0;
  FILE *file = fopen(path, "rb");
  int c = EOF;
  do {
    c = file && length <= room ? fgetc(file) : EOF;
    text = pool_grow(d->pool, text, length, 1);
    text[length] = (char)(c == EOF ? 0 : c);
  } while (c != EOF && ++length);
  const int error = !file || ferror(file) ? errno : 0;
  if (file)
    fclose(file);
  // Each file counts for at least a little, or empty ones could be included without end.
  *bytes_read += length + 1024 < room ? length + 1024 : room;
  const origin start = {.file = path, .text = "", .line = 1};
  if (error)
    complain(d, named_at, "cannot read %s: %s", path, strerror(error));
  else if (strlen(text) < length)
    complain(d, &start, "this is not plain text: it holds NUL bytes; save it as UTF-8");
  else if (length >= room)
    complain(d, &start, "the configs together are past the limit of 8 MiB");
  else
    return text;
  return NULL;
}

const char *with_home(diagnostics *d, const origin *named_at, const char *path) {
  if (!starts_at_home(path))
    return path;
  char *expanded = pool_allocate(d->pool, PATH_MAX);
  report *why = pool_allocate(d->pool, sizeof *why);
  if (expand_home(path, expanded, why))
    return expanded;
  complain(d, named_at, "%s", why->message);
  return path;
}

const char *beside(memory_pool *pool, const char *file, const char *path) {
  const char *slash = strrchr(file, '/');
  return pool_format(pool, "%.*s%s", slash && *path != '/' ? (int)(slash + 1 - file) : 0, file,
                     path);
}
