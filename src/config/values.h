// Turns a merged setting into its value in the config, as the table of keys directs.
#ifndef FLOWINIT_CONFIG_VALUES_H
#define FLOWINIT_CONFIG_VALUES_H

#include "reader.h"

// A key with its setting, which is NULL if it was not given.
typedef struct {
  const key *key;
  const config_setting_t *setting;
  const char *path;
} entry;

// Stores the value at the key's offset from `base`.
bool read_entry(reader *, entry, char *base);

#endif
