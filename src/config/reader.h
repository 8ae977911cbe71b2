// What is known while merged settings become a config, and the program that their formulas join.
#ifndef FLOWINIT_CONFIG_READER_H
#define FLOWINIT_CONFIG_READER_H

#include "diagnostics.h"
#include "formula.h"
#include "keys.h"

typedef enum { UNREAD, BEING_READ, READ_WELL, READ_BADLY } reading_state;

typedef struct {
  reading_state state;
  bool used;
} constant_state;

typedef struct {
  config *config;
  memory_pool *pool;
  diagnostics *diagnostics;
  const config_t *merged;
  const char *first_file; // or NULL

  formula_compiler compiler;
  instruction *code;
  compiled_region *regions;
  constant_state *constants; // one for each of the config's
  reading_state *sections;   // one for each of config_keys
} reader;

reading_state *state_of_section(reader *, const char *name);

// Compiles `text` onto the end of the program, or complains.
bool add_formula(reader *, const origin *, const char *path, const char *text, formula_scope,
                 span *added);

#endif
