// The name that a misspelt one may have meant.
#ifndef FLOWINIT_BASE_SUGGESTIONS_H
#define FLOWINIT_BASE_SUGGESTIONS_H

#include "pool.h"

typedef struct {
  const char *typed, *best;
  int distance;
} suggestion;

void consider(suggestion *, const char *candidate);
bool is_close(const suggestion *); // enough to be a slip of the fingers
const char *did_you_mean(memory_pool *, const suggestion *);

#endif
