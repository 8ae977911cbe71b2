// The table of config keys. It drives reading, --set, the resolved config and the reference.
#ifndef FLOWINIT_CONFIG_KEYS_H
#define FLOWINIT_CONFIG_KEYS_H

#include "base/pool.h"
#include "settings.h"

typedef enum {
  KEY_INTEGER,    // int64_t
  KEY_REAL,       // double
  KEY_WORD,       // int: a position in `words`
  KEY_SWITCH,     // bool
  KEY_TEXT,       // const char *
  KEY_QUANTITY,   // quantity
  KEY_FORMULA,    // formula
  KEY_QUANTITIES, // quantity_list
  KEY_RANGE,      // double[2]
  KEY_POINT,      // double[2]
  KEY_WINDOW,     // double[4]
  KEY_NUMBERS,    // number_list
  KEY_TILE,       // tile
  KEY_POINTS,     // point_list

  KEY_GROUP,       // `members`
  KEY_DEFINITIONS, // definition_list, with any names
  KEY_NAMED,       // item_list, with any names; its one member, ANY_NAME, describes each item
  KEY_IMAGES,      // item_list of `members`, where a bare name stands for the first of them
  KEY_GROUPS,      // item_list of `members`
  KEY_REGIONS,     // region_list of `members`
  KEY_SIDE         // region_list: one of `words`, or one or more groups of `members`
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
  bool is_open; // it need not enclose anything: two points are enough, and a range may be a point
  bool timed;   // a formula that may use t
  bool reads_flow;  // a formula that may use quantities
  bool reads_state; // a region's formula, which may use those of the state so far
  bool reads_gas;   // a formula that may use the density and the temperature
  int named_value;  // if not 0, the key's name is that of this value, in the config's value_names
  size_t item_size; // in an item_list
  const char *const *words;
  const struct key *members; // ends with a NULL name
} key;

#define ANY_NAME "NAME" // keys are read in lower case, so this is none of them

// Any of the config's LIST_OF, whose items all start with an item_label.
typedef LIST_OF(char) item_list;
typedef struct {
  const char *name, *key;
} item_label;

item_list list_at(const void *value);
item_label label_at(const void *item);

extern const key config_keys[];
extern const int section_count; // the keys at the top of that table

const key *find_key(const key *members, const char *name);
const char *name_of_key(const config *, const key *); // NULL if this config has no such key
bool is_list_of_groups(const key *);                  // which may be NULL

bool is_key_of_state(const char *name);
bool is_name_of_switch(const char *name); // in any group and any letter case
int count_of_reals(const key *);          // in a range, a point or a window

// Whether the resolved config shows this key, whose value lies at `value`.
bool has_value(const config *, const key *, const void *value);

// Such as "a whole number from 1 to 64".
void print_allowed(const key *, FILE *);

#endif
