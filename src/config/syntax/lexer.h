// Respells what libconfig misreads or refuses, token by token, and leaves the grammar to it.
// tests/config/test_libconfig.py shows each case against libconfig itself.
#ifndef FLOWINIT_CONFIG_SYNTAX_LEXER_H
#define FLOWINIT_CONFIG_SYNTAX_LEXER_H

#include "config/diagnostics.h"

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

// The brackets that are open. libconfig blames the end of the text for one that is never closed,
// and takes a time that grows as the square of a group's size.
typedef struct {
  int depth;
  struct {
    char closer;
    int keys;
    const origin *opened;
  } open[MAX_NESTING + 1];
} brackets;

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
} lexed_text;

// These return false, after a complaint, if the text is not fit to parse.
bool lex_file(lexed_text *, const char *path);
bool lex_string(lexed_text *, const char *label, const char *text);

// Each token has a line to itself, so that libconfig's line numbers lead back to tokens.
const char *joined_tokens(const lexed_text *);
const token *token_on_line(const lexed_text *, size_t line);

// The key of a parsed setting, in lower case, unless it is the constant T.
const char *key_name(memory_pool *, const config_setting_t *);

// Writes KEY=VALUE as config text.
// "a.b=value" is read as "a = { b = value }", with the quotes or brackets that the key calls for.
// An index, as in "a[1].b=value", goes into the text's `steps`.
bool lex_override(lexed_text *, const char *assignment);

#endif
