// A config's mistakes, gathered into one message that gives the file, line and cause of each.
#ifndef FLOWINIT_CONFIG_DIAGNOSTICS_H
#define FLOWINIT_CONFIG_DIAGNOSTICS_H

#include <libconfig.h>

#include "base/pool.h"
#include "input_limits.h"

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

#endif
