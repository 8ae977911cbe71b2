// A config file's text, and the files that it names.
#ifndef FLOWINIT_CONFIG_SOURCE_FILE_H
#define FLOWINIT_CONFIG_SOURCE_FILE_H

#include "diagnostics.h"

// NULL after a complaint. `named_at` may be NULL. `bytes_read` counts all of a run's files.
const char *read_source_file(diagnostics *, const char *path, const origin *named_at,
                             size_t *bytes_read);

// `path` with a leading ~ expanded; or as it is, after a complaint.
const char *with_home(diagnostics *, const origin *named_at, const char *path);

// `path`, taken as relative to the folder of `file`.
const char *beside(memory_pool *, const char *file, const char *path);

#endif
