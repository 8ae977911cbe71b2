// Finds what would stop a run before its first step, without allocating its grid.
#ifndef FLOWINIT_CHECK_H
#define FLOWINIT_CHECK_H

#include "run.h"

bool check_run(flowinit_run *);

#endif
