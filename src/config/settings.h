// A config once it has been read: the problem, what to do with it, and the names that it defines.
#ifndef FLOWINIT_CONFIG_SETTINGS_H
#define FLOWINIT_CONFIG_SETTINGS_H

#include "problem/compute_settings.h"
#include "problem/output_settings.h"

// A constant, or a derived quantity.
typedef struct {
  const char *name;
  formula value;
} definition;

typedef struct {
  definition *items;
  int count;
} definition_list;

typedef struct {
  problem problem;
  output_settings output;
  compute_settings compute;
  definition_list constants, derived;
  bool is_resolved;        // read_config() succeeded
  struct allocation *pool; // owns all that the pointers above lead to
} config;

#endif
