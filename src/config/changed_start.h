// Whether two configs start from the same state, as a run and its restart must.
#ifndef FLOWINIT_CONFIG_CHANGED_START_H
#define FLOWINIT_CONFIG_CHANGED_START_H

#include "settings.h"

// Returns whether any key that defines the start differs, and lists those in `keys`, as in
// "initial.regions[1].density, filter.passes". A list that does not fit ends in "...".
// Formulas are compared as compiled, with their constants put in.
bool list_changed_start(const config *before, const config *now, char *keys, size_t size);

#endif
