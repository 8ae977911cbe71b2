// Refuses keys that the table lacks, and says what may have been meant.
#ifndef FLOWINIT_CONFIG_UNKNOWN_KEYS_H
#define FLOWINIT_CONFIG_UNKNOWN_KEYS_H

#include "diagnostics.h"
#include "keys.h"

// `group` may be NULL.
bool has_known_members(diagnostics *, const key *members, const config_setting_t *group,
                       const char *path);

#endif
