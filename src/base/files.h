// A file appears under its name only when whole: temporary name, fsync, rename.
#ifndef FLOWINIT_FILES_H
#define FLOWINIT_FILES_H

#include <limits.h>
#include <stdio.h>

#include "report.h"

typedef struct {
  char final[PATH_MAX], temporary[PATH_MAX];
} file_name;

bool fail_to_write(report *, const file_name *, const char *cause);
bool sync_file(const file_name *, report *);

// Gives a synced temporary file its final name; or removes it, if the report holds a failure.
bool publish_file(const file_name *, report *);

// The same for a file written through stdio. `end_file` takes the NULL of a failed beginning.
FILE *begin_file(const file_name *, report *);
bool end_file(FILE *, const file_name *, report *);

bool is_same_file(const char *a, const char *b);

#endif
