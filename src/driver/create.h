// From sources to a checked config, and the snapshot to restart from.
#ifndef FLOWINIT_CREATE_H
#define FLOWINIT_CREATE_H

#include "run.h"

bool create_run(flowinit_run *, const flowinit_source *, size_t count);
void destroy_run(flowinit_run *);

#endif
