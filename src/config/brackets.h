// The brackets that are open. libconfig blames the end of the text for one that is never closed,
// and takes a time that grows as the square of a group's size.
#ifndef FLOWINIT_CONFIG_BRACKETS_H
#define FLOWINIT_CONFIG_BRACKETS_H

#include "diagnostics.h"

typedef struct {
  int depth;
  struct {
    char closer;
    int keys;
    const origin *opened;
  } open[MAX_NESTING + 1];
} brackets;

bool is_in_list(const brackets *);

// Takes note of a punctuation mark, or of the final NUL. Returns false after a complaint.
bool follow_brackets(brackets *, char mark, diagnostics *, const origin *);

#endif
