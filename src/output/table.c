#include "table.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Returns the length of what is kept, which is 0 if the header differs.
static long find_kept_rows(FILE *file, const char *header, double last_kept, double *last) {
  char *line = NULL;
  size_t room = 0;
  long kept = 0;
  for (ssize_t length; (length = getline(&line, &room, file)) > 0 && line[length - 1] == '\n';
       kept += length) {
    line[strcspn(line, "\r\n")] = '\0';
    if (kept == 0 ? strcmp(line, header) != 0 : !(strtod(line, NULL) <= last_kept))
      break;
    *last = kept == 0 ? *last : strtod(line, NULL);
  }
  free(line);
  return kept;
}

// Hands the rows to the system, so that a kill loses none. A failure leaves only whole rows.
static bool flush_table(table *t, report *r) {
  if (t->file && !t->error && fflush(t->file) != 0)
    t->error = errno;
  if (!t->error) {
    t->whole_bytes = t->file ? ftell(t->file) : 0;
    return is_clean(r);
  }
  fail_to_write(r, &t->name, strerror(t->error));
  if (t->file) {
    close_table(t);
    if (truncate(t->name.final, t->whole_bytes) != 0)
      elaborate(r, "; its last row may be cut short");
  }
  return false;
}

static double open_file_of_table(table *t, const file_name *name, const char *header,
                                 double last_kept, report *r) {
  *t = (table){.name = *name, .file = fopen(name->final, "a+e")};
  double last = NAN;
  if (t->file)
    t->whole_bytes = find_kept_rows(t->file, header, last_kept, &last);
  if (!t->file || ferror(t->file) || ftruncate(fileno(t->file), t->whole_bytes) != 0 ||
      fseek(t->file, 0, SEEK_END) != 0 ||
      (t->whole_bytes == 0 && fprintf(t->file, "%s\n", header) < 0))
    t->error = errno;
  flush_table(t, r);
  return last;
}

bool open_table(scene *s, table *t, const char *part,
                void (*print_header)(const void *subject, FILE *), const void *subject,
                double last_kept, double *last, report *r) {
  const file_name name = name_file(&s->context.output->prefix, FILE_TABLE, 0, part);
  char *header = NULL;
  size_t length;
  FILE *text = open_memstream(&header, &length);
  if (text)
    print_header(subject, text);
  *last = NAN;
  if (!text || fclose(text) != 0)
    fail_to_write(r, &name, strerror(errno));
  else if (is_first_rank(s))
    *last = open_file_of_table(t, &name, header, last_kept, r);
  free(header);
  share_from_first(s->context.ranks, last, sizeof *last);
  return scene_agrees(s, r);
}

bool settle_table(scene *s, table *t, event now, report *r) {
  const bool syncs = now == BEFORE_SNAPSHOT || now == AT_END;
  if (syncs && flush_table(t, r) && t->file && fsync(fileno(t->file)) != 0)
    t->error = errno;
  flush_table(t, r);
  return scene_agrees(s, r);
}

void add_row(table *t, const double *values, size_t count) {
  t->last_row_bytes = 0;
  // Adding 0 turns -0 into 0, as a sum over ranks does; and the back ends' NaNs differ in sign.
  for (size_t n = 0; n < count && t->file && !t->error; n++) {
    const int length = fprintf(t->file, "%.17g%c", isnan(values[n]) ? (double)NAN : values[n] + 0.0,
                               n + 1 < count ? ',' : '\n');
    t->error = length < 0 ? errno : 0;
    t->last_row_bytes += length;
  }
}

void take_back_row(table *t) {
  if (t->file && !t->error &&
      (fflush(t->file) != 0 ||
       ftruncate(fileno(t->file), ftell(t->file) - t->last_row_bytes) != 0 ||
       fseek(t->file, 0, SEEK_END) != 0))
    t->error = errno;
  t->last_row_bytes = 0;
}

void close_table(table *t) {
  if (t->file)
    (void)fclose(t->file); // all that could be written has been flushed and checked
  t->file = NULL;
}

double *read_table(const table *t, size_t columns, size_t *rows, report *r) {
  FILE *file = fopen(t->name.final, "re");
  char *line = NULL;
  size_t room = 0, lines = 0;
  while (file && getline(&line, &room, file) > 0)
    lines++;
  *rows = lines > 0 ? lines - 1 : 0;
  double *values = allocate_or_fail(r, *rows * columns, sizeof *values);
  const bool is_past_header =
      file && fseek(file, 0, SEEK_SET) == 0 && getline(&line, &room, file) > 0;
  for (size_t n = 0; values && is_past_header && n < *rows * columns; n++)
    values[n] = getdelim(&line, &room, (n + 1) % columns ? ',' : '\n', file) > 0
                    ? strtod(line, NULL)
                    : (double)NAN;
  if (!close_read_file(file))
    fail_to(r, "read", t->name.final);
  free(line);
  return values;
}
