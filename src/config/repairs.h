// Respells what libconfig misreads or refuses, token by token, and leaves the grammar to it.
// tests/config/test_libconfig.py shows each case against libconfig itself.
#ifndef FLOWINIT_CONFIG_REPAIRS_H
#define FLOWINIT_CONFIG_REPAIRS_H

#include "brackets.h"

typedef struct {
  const char *text;
  origin *origin;
  bool is_key; // a word where no value belongs
} token;

// One name of an override's KEY, as in regions[1].
typedef struct {
  long index; // UNSET if it has none
  bool is_last;
} key_step;

typedef struct {
  diagnostics *diagnostics;
  int source;
  size_t *bytes_read;
  bool is_override;      // it has no line numbers, and its words and formulas need no quotes
  const key_step *steps; // of an override

  token *tokens;
  size_t count;
  brackets brackets;
  int includes;
} repaired_text;

// These return false, after a complaint, if the text is not fit to parse.
bool repair_file(repaired_text *, const char *path);
bool repair_string(repaired_text *, const char *label, const char *text);

// Each token has a line to itself, so that libconfig's line numbers lead back to tokens.
const char *joined_tokens(const repaired_text *);
const token *token_on_line(const repaired_text *, size_t line);

// The key of a parsed setting, in lower case, unless it is the constant T.
const char *key_name(memory_pool *, const config_setting_t *);

bool is_number(memory_pool *, const char *word);

#endif
