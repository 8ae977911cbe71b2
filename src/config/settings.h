// A config once it has been read: the problem, what to do with it, and the names that it defines.
#ifndef FLOWINIT_CONFIG_SETTINGS_H
#define FLOWINIT_CONFIG_SETTINGS_H

#include <stdio.h>

#include "problem/compute_settings.h"
#include "problem/output_settings.h"

// A constant, or a derived quantity.
typedef struct {
  const char *name;
  formula value;
  number_list list;     // in place of that, for a constant of an ensemble
  const char *fixed_by; // a key that uses it, and that cannot change during a run; or NULL
} definition;

typedef LIST_OF(definition) definition_list;

enum { MOST_MEMBERS = 1000000 };

typedef struct {
  bool is_given;
  int64_t members, count; // of each combination of the lists; and in all
  definition_list constants;
  fine_settings *boxes; // in place of those that `near` gives; or NULL
} ensemble_settings;

// The member whose values a config has. That of a whole ensemble has the first that can be read.
typedef struct {
  int64_t number, seed;
  double *values; // of the ensemble's constants
} member_facts;

typedef struct {
  problem problem;
  output_settings output;
  compute_settings compute;
  definition_list constants, derived;
  ensemble_settings ensemble;
  member_facts member;
  bool is_resolved;          // read_config() succeeded
  struct workspace *sources; // merged, to be read again; NULL in a config that was read that way
  struct allocation *pool;   // owns all that the pointers above lead to
} config;

// print.c
void print_config(const config *, FILE *);
char *stored_config_text(const config *, report *); // for a snapshot; the caller frees it
void print_key_reference(FILE *);

// The resolved config as JSON, for scripts. It has the keys and the nesting of a config file.
bool print_config_json(const config *, FILE *);

// changed_start.c

// Returns whether any key that defines the start differs, and lists those in `keys`, as in
// "initial.regions[1].density, filter.passes". A list that does not fit ends in "...".
// Formulas are compared as compiled, with their constants put in.
bool list_changed_start(const config *before, const config *now, char *keys, size_t size);

// Whether they would settle on the same flow.
bool has_same_physics(const config *before, const config *now);

// Whether their data sets show the same.
bool shows_same_quantities(const config *before, const config *now);

// Whether the earlier had map n of the later.
bool had_same_map(const config *before, const config *now, int n);

// Whether the later gives a side's margin another state to start in.
bool changes_state_beyond(const config *before, const config *now, side);

#endif
