// Several calls of one function that take turns on the calling thread, each with its own stack.
#ifndef FLOWINIT_BASE_FIBERS_H
#define FLOWINIT_BASE_FIBERS_H

#include "report.h"

typedef struct {
  void (*work)(void *context);
  void (*after_round)(void *context); // when each has had a turn
  void *context;
  struct fiber *caller, *running; // for fibers.c
} fiber_group;

// Returns once all have.
bool run_fibers(fiber_group *, int count, report *);

// From within the work: ends its turn.
void yield_fiber(void *group);

#endif
