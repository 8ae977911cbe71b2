// Parses each source with libconfig, and merges it into those before it, key by key.
// A source discards only what it names, and never a setting with a wrong key or shape: that stays,
// for the reader to complain of.
#ifndef FLOWINIT_CONFIG_MERGE_H
#define FLOWINIT_CONFIG_MERGE_H

#include "diagnostics.h"
#include "keys.h"

typedef struct {
  diagnostics *diagnostics;
  config_t parsed, merged; // one source; all so far, each setting with its origin as its hook
  const char *first_file;
  int source_count;
  size_t bytes_read;
  bool incomplete;
  bool skips_entries; // overrides such as regions[0].density=2, while their list is unknown
} merger;

void open_merger(merger *, diagnostics *);
void close_merger(merger *);

// Each goes over all that came before. False if some source could not be parsed.
bool merge_sources(merger *, const flowinit_source *, size_t count);
bool merge_text(merger *, const char *label, const char *text);

// Copies a member of a group from another merger, unless this one has it. Returns whether it did.
bool supply_setting(merger *, const config_setting_t *);

// Refuses keys that the table lacks, and says what may have been meant. `group` may be NULL.
bool has_known_members(diagnostics *, const key *members, const config_setting_t *group,
                       const char *path);

// stored_config.c

// Into an empty merger, as this release would have stored it. False if it cannot be parsed.
bool merge_stored_config(merger *, const char *text);

// These add keys of a stored config that the merged sources leave out.

// For a restart: those whose defaults may change between releases, and so would change the run.
void keep_choices_of_run(merger *, const merger *stored);

// For `initial.file`: those that give the stored fields their place and their meaning.
void take_grid_and_gases(merger *, const merger *stored);

#endif
