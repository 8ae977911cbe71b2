// A config's text: its limits, its files, and its mistakes, which are gathered into one message
// that gives the file, line and cause of each.
#ifndef FLOWINIT_CONFIG_DIAGNOSTICS_H
#define FLOWINIT_CONFIG_DIAGNOSTICS_H

#include <libconfig.h>

#include "base/pool.h"

// The limits that docs/config.md states, but for those on one formula.
enum {
  MAX_CONFIG_BYTES = 8 << 20,
  MAX_NESTING = 16, // of brackets, and of @include
  MAX_GROUP_SIZE = 1000,
  MAX_LIST_SIZE = 10000,
  MAX_POINTS = 50000,         // of a body
  MAX_CODE_LENGTH = 1 << 22,  // of all formulas together
  MAX_LINE_VALUES = 10000000, // in one frame of a line
  MAX_COMPLAINTS = 20
};

// Where a setting was written. An override has no line number.
typedef struct {
  const char *file, *text;
  int line, source;
  bool overrides;        // a value of an earlier source
  const char *displaced; // the side's word that overrides of single values took the place of
} origin;

typedef struct {
  memory_pool *pool;
  report *report;
  int count;
  const origin *ignored_override; // since what it would replace seemed to have a mistake
} diagnostics;

// Returns false. `at` may be NULL.
bool complain(diagnostics *, const origin *at, const char *format, ...) PRINTF_LIKE(3);
// Adds the part of `text` round `where` to the last complaint, with a caret.
void point_into(diagnostics *, const char *text, const char *where);

const origin *origin_of(const config_setting_t *); // of a merged setting, or NULL
const char *place_of(diagnostics *, const origin *);

// NULL after a complaint. `named_at` may be NULL. `bytes_read` counts all of a run's files.
const char *read_source_file(diagnostics *, const char *path, const origin *named_at,
                             size_t *bytes_read);

// `path` with a leading ~ expanded; or as it is, after a complaint.
const char *with_home(diagnostics *, const origin *named_at, const char *path);

// `path`, taken as relative to the folder of `file`.
const char *beside(memory_pool *, const char *file, const char *path);

#endif
