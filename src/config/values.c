// Turns a merged setting into its value in the config, as the table of keys directs.
#include <math.h>
#include <string.h>
#include <strings.h>

#include "merge.h"
#include "reader.h"
#include "syntax/spelling.h"

static bool has_type(entry e, int type) {
  return e.setting && config_setting_type(e.setting) == type;
}

static entry element_of(entry list, int n) {
  return (entry){list.key, config_setting_get_elem(list.setting, (unsigned)n), list.path};
}

static const char *text_of(entry e) {
  return e.setting ? config_setting_get_string(e.setting) : e.key->preset;
}

static bool is_given(entry e) { return e.setting || e.key->preset; }

// `ending` says what it is instead.
static bool expect(reader *r, entry e, const char *ending) {
  if (has_type(e, CONFIG_TYPE_BOOL))
    return false; // the lexer's stand-in for a value that it complained of
  char allowed[512] = "";
  FILE *text = fmemopen(allowed, sizeof allowed, "w");
  if (text) {
    print_allowed(e.key, text);
    fclose(text);
  }
  return complain(r->diagnostics, origin_of(e.setting), "%s must be %s%s", e.path, allowed, ending);
}

static bool read_formula(reader *r, entry e, formula_scope scope, formula *result) {
  const char *text =
      has_type(e, CONFIG_TYPE_FLOAT)
          ? pool_format(r->pool, "%s", real_text(config_setting_get_float(e.setting)).text)
          : text_of(e);
  if (!text)
    return expect(r, e, "");
  result->text = has_type(e, CONFIG_TYPE_FLOAT) ? text : quoted(r->pool, text);
  result->expression = has_type(e, CONFIG_TYPE_FLOAT) ? NULL : pool_format(r->pool, "%s", text);
  return add_formula(r, origin_of(e.setting), e.path, text, scope, &result->code);
}

static bool read_number(reader *r, entry e, double *value) {
  formula given = {0};
  if (!read_formula(r, e, FIXED_NUMBER, &given))
    return false;
  *value = r->code[given.code.first].constant;
  r->problem->code_length = given.code.first;
  const key *k = e.key;
  const bool is_whole = *value == floor(*value) || (k->kind != KEY_INTEGER && k->kind != KEY_TILE);
  const bool in_range =
      k->kind == KEY_TILE
          ? *value >= 1 && *value <= 1e9
          : *value <= k->most && (k->above_least ? *value > k->least : *value >= k->least);
  if (!isfinite(*value))
    return complain(r->diagnostics, origin_of(e.setting), "%s is not finite", e.path);
  return (is_whole && in_range) || expect(r, e, pool_format(r->pool, ", not %.15g", *value));
}

// One that proves to be a number is kept, and shown, as that.
static bool read_viscosity(reader *r, entry e, formula *result) {
  if (!read_formula(r, e, OF_GAS, result))
    return false;
  const instruction first = r->code[result->code.first];
  double value;
  if (result->code.count > 1 || first.operand != OPERAND_CONSTANT)
    return true;
  *result = (formula){pool_format(r->pool, "%s", real_text(first.constant).text), result->code};
  return read_number(r, e, &value);
}

static bool read_numbers(reader *r, entry e, double *numbers) {
  const int count = has_type(e, CONFIG_TYPE_LIST) ? config_setting_length(e.setting) : 1;
  if (count != count_of_reals(e.key))
    return expect(r, e,
                  pool_format(r->pool, ", not %d value%s%s", count, plural(count),
                              count > count_of_reals(e.key)
                                  ? " (write 0.5 with a decimal point, not a comma)"
                                  : ""));
  for (int n = 0; n < count; n++)
    if (!read_number(r, element_of(e, n), &numbers[n]))
      return false;
  return true;
}

static bool read_points(reader *r, entry e, point_list *list) {
  const int count = has_type(e, CONFIG_TYPE_LIST) ? config_setting_length(e.setting) : 0;
  const int least = e.key->is_open ? 2 : 3;
  if (count < least || count > MAX_POINTS)
    return expect(r, e, count < least ? "" : pool_format(r->pool, ", and at most %d", MAX_POINTS));
  *list = (point_list){pool_allocate(r->pool, (size_t)count * sizeof *list->items), count};
  bool good = true;
  for (int n = 0; n < count && good; n++)
    good = read_numbers(r, element_of(e, n), list->items[n]);
  return good;
}

static bool read_number_list(reader *r, entry e, number_list *list) {
  if (!has_type(e, CONFIG_TYPE_LIST))
    return expect(r, e, "");
  bool good = true;
  for (int n = 0; n < config_setting_length(e.setting) && good; n++) {
    const entry item = element_of(e, n);
    if (has_type(item, CONFIG_TYPE_LIST)) { // a row of them
      good = read_number_list(r, item, list);
      continue;
    }
    list->items = pool_grow(r->pool, list->items, (size_t)list->count, sizeof *list->items);
    good = read_number(r, item, &list->items[list->count++]);
  }
  return good;
}

static bool read_word(reader *r, entry e, int *index) {
  const char *word = text_of(e);
  if (!word)
    return expect(r, e, "");
  suggestion nearest = {.typed = word};
  for (int n = 0; e.key->words[n]; n++) {
    *index = n;
    if (strcasecmp(e.key->words[n], word) == 0)
      return true;
    consider(&nearest, e.key->words[n]);
  }
  return expect(r, e,
                pool_format(r->pool, ", not \"%.60s\"%s", word,
                            is_close(&nearest) ? did_you_mean(r->pool, &nearest) : ""));
}

static bool read_quantity(reader *r, entry e, quantity *result) {
  return text_of(e) ? find_quantity(r, origin_of(e.setting), e.path, text_of(e), result)
                    : expect(r, e, "");
}

// A lone name stands for a list of one. Repeats are dropped.
static bool read_quantities(reader *r, entry e, quantity_list *list) {
  const bool is_list = has_type(e, CONFIG_TYPE_LIST);
  const int count = is_list ? config_setting_length(e.setting) : 1;
  if (count == 0)
    return complain(r->diagnostics, origin_of(e.setting),
                    "%s must name at least one field or other quantity", e.path);
  list->items = pool_allocate(r->pool, (size_t)count * sizeof *list->items);
  bool good = true;
  for (int n = 0; n < count; n++) {
    quantity next = {.name = ""};
    bool is_new = read_quantity(r, is_list ? element_of(e, n) : e, &next);
    good &= is_new;
    for (int earlier = 0; is_new && earlier < list->count; earlier++)
      is_new = strcmp(list->items[earlier].name, next.name) != 0;
    if (is_new)
      list->items[list->count++] = next;
  }
  return good;
}

static bool read_group(reader *r, entry e, char *base) {
  if (e.setting && !has_type(e, CONFIG_TYPE_GROUP))
    return expect(r, e, "");
  bool good = has_known_members(r->diagnostics, e.key->members, e.setting, e.path);
  for (const key *k = e.key->members; k->name; k++) {
    const char *name = name_of_key(r->config, k);
    const entry member = {k, e.setting && name ? config_setting_get_member(e.setting, name) : NULL,
                          pool_format(r->pool, "%s.%s", e.path, name ? name : k->name)};
    if (!is_given(member) && !k->otherwise && k->kind != KEY_GROUP) {
      const origin file = {.file = r->first_file, .text = "", .line = 1};
      good = complain(r->diagnostics,
                      e.setting       ? origin_of(e.setting)
                      : r->first_file ? &file
                                      : NULL,
                      "%s is required, but is missing", member.path);
    }
    good &= read_entry(r, member, base);
  }
  return good;
}

static bool is_upright(entry side_entry) {
  return strstr(side_entry.path, "left") || strstr(side_entry.path, "right");
}

// A lone group stands for a list of one.
static bool read_regions(reader *r, entry e, region_list *list) {
  const bool is_list = has_type(e, CONFIG_TYPE_LIST);
  const int count = is_list ? config_setting_length(e.setting) : 1;
  if (count > MAX_LIST_SIZE || (count == 0 && e.key->kind == KEY_SIDE))
    return expect(r, e, pool_format(r->pool, ", with from 1 to %d entries", MAX_LIST_SIZE));
  list->items = pool_allocate(r->pool, (size_t)count * sizeof *list->items);
  list->compiled = (span){r->problem->region_count, count};
  bool good = true;
  for (int n = 0; n < count; n++) {
    entry item = is_list ? element_of(e, n) : e;
    item.path = pool_format(r->pool, "%s[%d]", e.path, n);
    region *next = &list->items[n];
    good &= read_group(r, item, (char *)next);
    next->place = pool_format(r->pool, "%s: %s", place_of(r->diagnostics, origin_of(item.setting)),
                              item.path);
    compiled_region compiled = {.where = next->where.code, .kind = SIDE_STATE};
    good = good && compile_state(r, next, origin_of(item.setting), item.path, &compiled);
    if (good && e.key->kind == KEY_SIDE)
      compiled.kind =
          kind_of_segment(r, next, values_of(&compiled), origin_of(item.setting), item.path);
    else if (good && !values_of(&compiled))
      good =
          complain(r->diagnostics, origin_of(item.setting),
                   "%s must give a density, a velocity or a pressure, or another value of a state",
                   item.path);
    good &= compiled.kind != SIDE_NONE;
    add_region(r, compiled);
  }
  if (good && e.key->kind == KEY_SIDE)
    add_jumps(r, list->compiled, is_upright(e) ? OPERAND_Y : OPERAND_X);
  return good;
}

// Named groups; or else a list of groups, for which a lone one may stand.
static bool read_items(reader *r, entry e, void *value) {
  const bool is_named = e.key->kind == KEY_NAMED,
             is_lone = !is_named && !has_type(e, CONFIG_TYPE_LIST);
  if (is_named && !has_type(e, CONFIG_TYPE_GROUP))
    return expect(r, e, "");
  const int count = is_lone ? 1 : config_setting_length(e.setting);
  if (count > MAX_GROUP_SIZE)
    return expect(r, e, pool_format(r->pool, ", with at most %d entries", MAX_GROUP_SIZE));
  const item_list list = {pool_allocate(r->pool, (size_t)count * e.key->item_size), count};
  memcpy(value, &list, sizeof list);
  bool good = true;
  for (int n = 0; n < count; n++) {
    entry item = is_lone ? e : element_of(e, n);
    const char *name =
        is_named ? pool_format(r->pool, "%s", config_setting_name(item.setting)) : NULL;
    item.key = is_named ? e.key->members : e.key;
    item.path = is_named ? pool_format(r->pool, "%s.%s", e.path, name)
                         : pool_format(r->pool, "%s[%d]", e.path, n);
    char *base = list.items + (size_t)n * e.key->item_size;
    memcpy(base, &(item_label){name, item.path}, sizeof(item_label));
    good &= read_group(r, item, base);
  }
  return good;
}

static formula_scope scope_of(const key *k) {
  return k->reads_flow    ? OF_FLOW
         : k->reads_state ? (k->timed ? OF_STATE_AND_TIME : OF_STATE)
         : k->timed       ? OF_PLACE_AND_TIME
                          : OF_PLACE;
}

static bool read_side(reader *r, entry e, region_list *list) {
  list->kind = SIDE_SEGMENTS;
  if (text_of(e) &&
      (strcasecmp(text_of(e), "outlet") == 0 || strcasecmp(text_of(e), "reservoir") == 0))
    return complain(r->diagnostics, origin_of(e.setting),
                    "%s needs its values, as in { type = \"%s\"; pressure = 1; }", e.path,
                    text_of(e));
  if (text_of(e) && strcasecmp(text_of(e), "inlet") == 0)
    return complain(
        r->diagnostics, origin_of(e.setting),
        "%s needs its values, as in { type = \"inlet\"; velocity_%c = 1; temperature = 300; }",
        e.path, is_upright(e) ? 'x' : 'y');
  return text_of(e) ? read_word(r, e, &list->kind) : read_regions(r, e, list);
}

bool read_entry(reader *r, entry e, char *base) {
  void *value = base + e.key->offset;
  double numbers[4] = {NAN, NAN, NAN, NAN};
  int word = 0;
  bool good = true;
  switch (e.key->kind) {
  case KEY_INTEGER:
    good = !is_given(e) || read_number(r, e, numbers);
    *(int64_t *)value = good && is_given(e) ? (int64_t)numbers[0] : UNSET;
    return good;
  case KEY_REAL: *(double *)value = NAN; return !is_given(e) || read_number(r, e, value);
  case KEY_WORD: *(int *)value = UNSET; return !is_given(e) || read_word(r, e, value);
  case KEY_SWITCH:
    good = read_word(r, e, &word);
    *(bool *)value = word;
    return good;
  case KEY_TEXT:
    if (is_given(e) && (!text_of(e) || !*text_of(e)))
      return expect(r, e, ", in double quotes and not empty");
    *(const char **)value = is_given(e) ? pool_format(r->pool, "%s", text_of(e)) : NULL;
    return true;
  case KEY_FORMULA:
    return e.key->reads_gas ? read_viscosity(r, e, value)
                            : !e.setting || read_formula(r, e, scope_of(e.key), value);
  case KEY_QUANTITY: return !is_given(e) || read_quantity(r, e, value);
  case KEY_QUANTITIES: return !e.setting || read_quantities(r, e, value);
  case KEY_POINT:
    memcpy(value, numbers, 2 * sizeof *numbers);
    return !e.setting || read_numbers(r, e, value);
  case KEY_POINTS: return !e.setting || read_points(r, e, value);
  case KEY_NUMBERS: return !e.setting || read_number_list(r, e, value);
  case KEY_RANGE:
  case KEY_WINDOW:
    good = !e.setting || read_numbers(r, e, numbers);
    memcpy(value, numbers, (size_t)count_of_reals(e.key) * sizeof *numbers);
    return good && (!(numbers[0] >= numbers[1] || numbers[2] >= numbers[3]) ||
                    (e.key->is_open && numbers[0] == numbers[1]) || expect(r, e, ""));
  case KEY_TILE:
    good = !e.setting || read_numbers(r, e, numbers);
    if (good && e.setting)
      *(tile *)value = (tile){(int)numbers[0], (int)numbers[1]};
    return good;
  case KEY_GROUP: return read_group(r, e, value);
  case KEY_NAMED:
  case KEY_GROUPS:
  case KEY_IMAGES: return !e.setting || read_items(r, e, value);
  case KEY_REGIONS: return !e.setting || read_regions(r, e, value);
  case KEY_SIDE: return read_side(r, e, value);
  default: return !e.setting || has_type(e, CONFIG_TYPE_GROUP) || expect(r, e, "");
  }
}
