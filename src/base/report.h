// A failure's status and message, on their way to the caller.
#ifndef FLOWINIT_REPORT_H
#define FLOWINIT_REPORT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "flowinit.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof(array)[0]))

typedef struct {
  flowinit_status status;
  char message[16384];
} report;

static inline bool is_clean(const report *r) { return r->status == FLOWINIT_OK; }

// These keep the first failure, which is the cause of any later ones, and return false.
bool fail(report *, const char *format, ...) PRINTF_LIKE(2);
bool refuse(report *, const char *format, ...) PRINTF_LIKE(2);

// "cannot VERB PATH", and the cause that errno gives.
bool fail_to(report *, const char *verb, const char *path);

// Adds to the message of a failure.
void elaborate(report *, const char *format, ...) PRINTF_LIKE(2);

// calloc, with the failure reported.
void *allocate_or_fail(report *, size_t count, size_t size);

typedef struct {
  char text[32];
} short_text;

static inline bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static inline const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

// Such as "1.5 GB".
short_text bytes_text(double bytes);

#endif
