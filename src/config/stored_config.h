// The config that a snapshot stores: how it is written, how that of an earlier release is brought
// up to date, and which of its keys a later config takes from it.
#ifndef FLOWINIT_CONFIG_STORED_CONFIG_H
#define FLOWINIT_CONFIG_STORED_CONFIG_H

#include <stdio.h>

#include "merge.h"
#include "settings.h"

// Into an empty merger, as this release would have stored it. False if it cannot be parsed.
bool merge_stored_config(merger *, const char *text);

// These add keys of a stored config that the merged sources leave out.

// For a restart: those whose defaults may change between releases, and so would change the run.
void keep_choices_of_run(merger *, const merger *stored);

// For `initial.file`: those that give the stored fields their place and their meaning.
void take_grid_and_gases(merger *, const merger *stored);

#endif
