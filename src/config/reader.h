// What the stages of reading a config share: clean.c, merge.c, values.c, formula.c and resolve.c.
#ifndef FLOWINIT_READER_H
#define FLOWINIT_READER_H

#include <libconfig.h>
#include <setjmp.h>

#include "keys.h"

enum {
  MAX_CONFIG_BYTES = 8 << 20,
  MAX_NESTING = 16, // of brackets, and of @include
  MAX_GROUP_SIZE = 1000,
  MAX_LIST_SIZE = 10000,
  MAX_FORMULA_LENGTH = 10000, // in characters, and in operations once constants are put in
  MAX_FORMULA_NESTING = 100,
  MAX_CODE_LENGTH = 1 << 22, // of all formulas together
  MAX_COMPLAINTS = 20
};

// Where a setting was written. An override has no line number.
typedef struct {
  const char *file, *text;
  int line, source;
  bool overrides; // a value of an earlier source
} origin;

typedef enum { UNREAD, BEING_READ, READ_WELL, READ_BADLY } reading_state;

typedef struct {
  reading_state state;
  bool used;
} constant_state;

typedef struct {
  config *config;
  report *report;
  jmp_buf out_of_memory;
  int complaints;
  bool incomplete; // some source could not be parsed

  config_t parsed, merged; // one source; all so far, each setting with its origin as its hook
  int source;
  const char *first_file;
  size_t bytes_read;
  char *clean_text; // of the current source, with the origin of each of its lines
  size_t clean_length;
  origin **lines;
  size_t line_count;

  instruction *code;
  compiled_region *regions;
  constant_state constants[MAX_GROUP_SIZE];
  reading_state sections[16]; // one for each of config_keys
  int nesting;
} reader;

// pool.c. Memory lasts as long as the config; running out jumps to `out_of_memory`.
void *pool_allocate(reader *, size_t bytes);
char *pool_format(reader *, const char *format, ...) PRINTF_LIKE(2);
// Makes room for one more in an array that only this function has allocated.
void *pool_grow(reader *, void *items, size_t count, size_t item_size);

// complaints.c. `at` may be NULL.
bool complain(reader *, const origin *at, const char *format, ...) PRINTF_LIKE(3);
const origin *origin_of(const config_setting_t *);
const char *place_of(reader *, const origin *);

typedef struct {
  const char *typed, *best;
  int distance;
} suggestion;
void consider(suggestion *, const char *candidate);
bool is_close(const suggestion *); // enough to be a slip of the fingers
const char *did_you_mean(reader *, const suggestion *);
bool complain_of_unknown_key(reader *, const origin *, const key *members, const char *group,
                             const char *name);

// clean.c: these append to clean_text, and return false if it is not fit to parse.
bool clean_file(reader *, const char *path);
bool clean_string(reader *, const char *label, const char *text);
bool clean_override(reader *, const char *assignment);
const char *typed_name(const config_setting_t *); // of a setting in `parsed`
const char *beside(reader *, const char *file, const char *path);

// formula.c
typedef enum { FIXED_NUMBER, OF_PLACE, OF_PLACE_AND_TIME } formula_scope;
bool compile_formula(reader *, const origin *, const char *path, const char *text, formula_scope,
                     span *code);
bool is_reserved_name(const char *name);

// values.c. These read on first use, since a section may use constants and a constant may use
// gamma, dx and dy. They return BEING_READ for one that depends on itself.
reading_state read_section(reader *, const char *name);
reading_state read_constant(reader *, int index);
void read_all_values(reader *);
const char *quoted(reader *, const char *text);

// resolve.c: defaults that depend on other keys, and checks across keys.
bool resolve_grid(reader *);
void resolve_config(reader *);

#endif
