// The table of config keys. It drives reading, --set, the resolved config and the reference.
#ifndef FLOWINIT_KEYS_H
#define FLOWINIT_KEYS_H

#include "literals.h"
#include "settings.h"

typedef enum {
  KEY_INTEGER,   // int64_t
  KEY_REAL,      // double
  KEY_WORD,      // int: a position in `words`
  KEY_TEXT,      // const char *
  KEY_FORMULA,   // formula
  KEY_WORDS,     // unsigned: a bit for each position in `words`
  KEY_RANGE,     // double[2]
  KEY_TILE,      // tile
  KEY_GROUP,     // `members`
  KEY_CONSTANTS, // any names
  KEY_REGIONS,   // region_list of `members`
  KEY_SIDE       // region_list: one of `words`, or one or more groups of `members`
} key_kind;

typedef struct key {
  const char *name;
  key_kind kind;
  size_t offset; // within the enclosing group's value
  const char *help;
  const char *preset;    // the default, as one would give it to --set
  const char *otherwise; // the default in words, where it is no fixed value
  double least, most;
  bool above_least; // `least` itself is not allowed
  bool timed;       // a formula that may use t
  const char *const *words;
  const struct key *members; // ends with a NULL name
} key;

extern const key config_keys[];
extern const int section_count; // the keys at the top of that table

const key *find_key(const key *members, const char *name);
bool is_list_of_groups(const key *); // which may be NULL

// Whether the resolved config shows this key, whose value lies at `value`.
bool has_value(const config *, const key *, const void *value);

// Such as "a whole number from 1 to 64".
void print_allowed(const key *, FILE *);

#endif
