// What is known while merged settings become a config, and the program that their formulas join.
#ifndef FLOWINIT_CONFIG_READER_H
#define FLOWINIT_CONFIG_READER_H

#include "diagnostics.h"
#include "formula/compiler.h"
#include "keys.h"

typedef enum { UNREAD, BEING_READ, READ_WELL, READ_BADLY } reading_state;

typedef struct {
  reading_state state;
  bool used;
} constant_state;

typedef struct derived_state {
  reading_state state;
  const char *path;
  const struct derived_state *needed_by; // while it is being read
} derived_state;

typedef struct {
  config *config;
  memory_pool *pool;
  diagnostics *diagnostics;
  const config_t *merged;
  const char *first_file; // or NULL

  formula_compiler compiler;
  instruction *code;
  compiled_region *regions;
  constant_state *constants;              // one for each of the config's
  derived_state *derived;                 // likewise
  const derived_state *innermost_derived; // of those being read
  reading_state *sections;                // one for each of config_keys
} reader;

int index_of_definition(const definition_list *, const char *name); // or UNSET

reading_state *state_of_section(reader *, const char *name);

// Where a key was given, or NULL. A path may have an index, as in output.images[1].
const origin *origin_at(reader *, const char *path);
const origin *origin_of_member(reader *, const char *group, const char *name);

// The settings that a formula may name, ending in NULL.
extern const char *const setting_names[];

// Why formulas could not use a name that a config defines, or NULL.
const char *fault_of_formula_name(const char *name);

// These put code, or `text` compiled, onto the end of the program; or they complain.
bool add_code(reader *, const origin *, const char *path, formula_code, span *added);
bool add_formula(reader *, const origin *, const char *path, const char *text, formula_scope,
                 span *added);

#endif
