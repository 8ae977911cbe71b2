// Deleting the earlier runs that output.keep has no room for. Nothing else deletes a run's files.
#ifndef FLOWINIT_OUTPUT_SURPLUS_RUNS_H
#define FLOWINIT_OUTPUT_SURPLUS_RUNS_H

#include <sys/stat.h>

#include "base/progress.h"
#include "config/config.h"

// The run that holds the file `spared` stays in any case. That may be NULL.
bool delete_surplus_runs(const config *, const struct stat *spared, const progress *, report *);

#endif
