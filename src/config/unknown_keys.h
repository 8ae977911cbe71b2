// Refuses keys that the table lacks, and says what may have been meant.
#ifndef FLOWINIT_CONFIG_UNKNOWN_KEYS_H
#define FLOWINIT_CONFIG_UNKNOWN_KEYS_H

#include "diagnostics.h"
#include "keys.h"

// `group` may be NULL.
bool has_known_members(diagnostics *, const key *members, const config_setting_t *group,
                       const char *path);

// Whether a setting has groups just where its key does, with only known keys. The key may be NULL.
bool is_well_formed(const key *, const config_setting_t *);

#endif
