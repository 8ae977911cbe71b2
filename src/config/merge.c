#include "merge.h"

#include <ctype.h>
#include <locale.h>
#include <string.h>
#include <strings.h>

#include "base/suggestions.h"
#include "syntax/lexer.h"

enum { KEY_NAME_BYTES = 128 };

// The name of key `k` in this group's config, or NULL. A tracer's is looked up, as is a fraction's.
static const char *spelled(char name[KEY_NAME_BYTES], const key *k, const config_setting_t *group) {
  if (!k->named_value)
    return k->name;
  while (config_setting_parent(group))
    group = config_setting_parent(group);
  const bool is_tracer = k->named_value >= FIRST_TRACER;
  const config_setting_t *list = config_setting_get_member(group, is_tracer ? "tracers" : "gases");
  const config_setting_t *entry =
      list && config_setting_is_group(list)
          ? config_setting_get_elem(
                list, (unsigned)(k->named_value - (is_tracer ? FIRST_TRACER : FIRST_FRACTION)))
          : NULL;
  if (entry)
    snprintf(name, KEY_NAME_BYTES, "%s%s", is_tracer ? "" : "fraction_",
             config_setting_name(entry));
  return entry ? name : NULL;
}

static const key *key_of_member(const key *members, const config_setting_t *member) {
  char room[KEY_NAME_BYTES];
  for (const key *k = members; k && k->name; k++) {
    const char *name = spelled(room, k, member);
    if (name && (strcmp(name, config_setting_name(member)) == 0 || strcmp(name, ANY_NAME) == 0))
      return k;
  }
  return NULL;
}

// The full path of the first key called `name`.
static const char *home_of(memory_pool *pool, const key *members, const char *name) {
  if (find_key(members, name))
    return name;
  for (const key *k = members; k->name; k++) {
    const char *rest = k->kind == KEY_GROUP ? home_of(pool, k->members, name) : NULL;
    if (rest)
      return pool_format(pool, "%s.%s", k->name, rest);
  }
  return NULL;
}

static bool complain_of_unknown_key(diagnostics *d, const config_setting_t *member,
                                    const key *members, const char *group) {
  const origin *at = origin_of(member);
  const char *name = config_setting_name(member);
  if (d->count > MAX_COMPLAINTS)
    return complain(d, at, "unknown key");
  suggestion nearest = {.typed = name};
  const char *hint = members->name ? "; the keys here are" : "; there are no keys here";
  for (const key *k = members; k->name; k++) {
    const char *known = spelled(pool_allocate(d->pool, KEY_NAME_BYTES), k, member);
    if (!known)
      continue;
    consider(&nearest, known);
    hint = pool_format(d->pool, "%s %s%s", hint, known, k[1].name ? "," : "");
  }
  const char *home = nearest.distance > 1 ? home_of(d->pool, config_keys, name) : NULL;
  if (home)
    nearest = (suggestion){.typed = name, .best = home};
  return complain(d, at, "unknown key %s%s%.100s%s", group, *group ? "." : "", name,
                  is_close(&nearest) ? did_you_mean(d->pool, &nearest) : hint);
}

bool has_known_members(diagnostics *d, const key *members, const config_setting_t *group,
                       const char *path) {
  bool good = true;
  for (int n = 0; group && n < config_setting_length(group); n++) {
    const config_setting_t *member = config_setting_get_elem(group, (unsigned)n);
    if (!key_of_member(members, member))
      good = complain_of_unknown_key(d, member, members, path);
  }
  return good;
}

// Whether a setting has groups just where its key does, with only known keys. The key may be NULL.
static bool is_well_formed(const key *k, const config_setting_t *setting) {
  const bool is_group = config_setting_is_group(setting);
  const bool needs_group =
      k && (k->kind == KEY_GROUP || k->kind == KEY_DEFINITIONS || k->kind == KEY_NAMED);
  if (is_group ? !k || (!needs_group && !is_list_of_groups(k)) : needs_group)
    return false;
  for (int n = 0; n < config_setting_length(setting); n++) {
    const config_setting_t *part = config_setting_get_elem(setting, (unsigned)n);
    const key *of_part = is_group ? key_of_member(k->members, part) : k;
    if ((is_group && k->members && !of_part) || !is_well_formed(of_part, part))
      return false;
  }
  return true;
}

#define NAME_RULE "a name starts with a letter, and has only letters, digits and _"

static bool is_name(const char *word) {
  for (const char *letter = word; *letter; letter++)
    if (!isalnum((unsigned char)*letter) && !strchr("_-", *letter))
      return false;
  return isalpha((unsigned char)*word);
}

// Names the cause behind libconfig's "syntax error", from the token at which it stopped. Returns
// false.
static bool explain_syntax_error(const lexed_text *text, const config_t *refused) {
  diagnostics *d = text->diagnostics;
  const size_t line = (size_t)config_error_line(refused);
  const token *stop = token_on_line(text, line), *after = token_on_line(text, line + 1);
  const token *before = line > 1 ? token_on_line(text, line - 1) : NULL;
  if (strstr(config_error_text(refused), "duplicate"))
    return complain(d, stop->origin, "%.100s is given twice", stop->text);
  if (before && strchr("=:", *before->text))
    return complain(d, stop->origin, "a value is missing after =");
  if (before && before->is_key)
    return complain(d, before->origin, "expected = after %.100s", before->text);
  if (stop->is_key && isalpha((unsigned char)*stop->text) && strchr(stop->text, '.'))
    return complain(d, stop->origin,
                    "in a file, a dotted key is written as a group: grid = { nx = 16; };");
  if (stop->is_key && !is_name(stop->text) && strchr("=:", *after->text))
    return complain(d, stop->origin, "%.100s is no key: " NAME_RULE, stop->text);
  return complain(d, stop->origin,
                  "%s; look for a missing comma, = or key, or a formula without double quotes",
                  config_error_text(refused));
}

// A setting of the source that is being merged.
typedef struct {
  const lexed_text *text;
  const config_setting_t *setting;
  const char *name;     // NULL in a list, and at the root
  const key *key;       // NULL for a constant, or if unknown
  const key_step *step; // NULL unless an override's KEY spells it
  origin *origin;
} addition;

static void merge_members(diagnostics *, config_setting_t *into, const addition *from);

// Whether an override only passes through it, on the way to the value that it names.
static bool is_on_the_way(const addition *a) { return a->step && !a->step->is_last; }

static void copy_value(diagnostics *d, config_setting_t *into, const addition *a) {
  config_setting_set_hook(into, a->origin);
  if (config_setting_type(into) == CONFIG_TYPE_FLOAT)
    config_setting_set_float(into, config_setting_get_float(a->setting));
  else if (config_setting_type(into) == CONFIG_TYPE_STRING)
    config_setting_set_string(into, config_setting_get_string(a->setting));
  else
    merge_members(d, into, a);
}

static void add_or_replace(diagnostics *d, config_setting_t *parent, const addition *a) {
  if (a->name)
    config_setting_remove(parent, a->name);
  const char *name = a->name;
  // An image's bare name becomes a group, which a later override can add to.
  if (a->key && a->key->kind == KEY_IMAGES &&
      config_setting_type(a->setting) == CONFIG_TYPE_STRING) {
    parent = config_setting_add(parent, name, CONFIG_TYPE_GROUP);
    if (parent)
      config_setting_set_hook(parent, a->origin);
    name = a->key->members[0].name;
  }
  config_setting_t *added = config_setting_add(parent, name, config_setting_type(a->setting));
  if (added)
    copy_value(d, added, a);
  else
    complain(d, a->origin, "libconfig refuses this setting");
}

// A lone group stands for a list of one.
static int count_groups(const config_setting_t *list) {
  return !list ? 0 : config_setting_is_group(list) ? 1 : config_setting_length(list);
}

static void merge_element(diagnostics *d, config_setting_t *list, long index, const addition *a) {
  const int count = count_groups(list);
  if (!list || index >= count) {
    complain(d, a->origin, "%s has %d entr%s, counted from 0, so there is no [%ld]", a->name, count,
             count == 1 ? "y" : "ies", index);
    return;
  }
  if (!config_setting_is_group(a->setting)) {
    complain(d, a->origin, "%s[%ld] must be a group in { }", a->name, index);
    return;
  }
  config_setting_t *element =
      config_setting_is_group(list) ? list : config_setting_get_elem(list, (unsigned)index);
  if (!config_setting_is_group(element) || !is_well_formed(a->key, element)) {
    d->ignored_override = a->origin;
    return;
  }
  while (!is_on_the_way(a) && config_setting_length(element) > 0)
    config_setting_remove_elem(element, 0);
  copy_value(d, element, a);
}

// NULL unless the setting is one of the key's words.
static const char *word_of(const key *k, const config_setting_t *setting) {
  const char *text = config_setting_get_string(setting);
  for (int n = 0; text && k->words && k->words[n]; n++)
    if (strcasecmp(k->words[n], text) == 0)
      return k->words[n];
  return NULL;
}

// An override such as left.density=2, where left is a list or a word.
static void merge_without_index(diagnostics *d, config_setting_t *earlier, const addition *a) {
  const int count = count_groups(earlier);
  a->origin->displaced = word_of(a->key, earlier);
  if (count > 1)
    complain(d, a->origin, "%s has %d entries; say which, from %s[0] to %s[%d]", a->name, count,
             a->name, a->name, count - 1);
  else if (count == 1)
    merge_element(d, earlier, 0, a);
  else if (a->origin->displaced || config_setting_is_list(earlier))
    add_or_replace(d, config_setting_parent(earlier), a);
}

// As movies = {} does, which discards the earlier movies.
static bool names_none(const addition *a) {
  return a->key && a->key->kind == KEY_NAMED && config_setting_length(a->setting) == 0;
}

static void merge_setting(diagnostics *d, config_setting_t *parent, const addition *a) {
  config_setting_t *earlier = a->name ? config_setting_get_member(parent, a->name) : NULL;
  if (earlier && origin_of(earlier)->source == a->text->source) {
    complain(d, a->origin, "%.100s is given twice; the first is at %s", a->name,
             place_of(d, origin_of(earlier)));
    return;
  }
  const bool is_group = config_setting_is_group(a->setting);
  a->origin->overrides |= earlier && !is_group;
  if (earlier && is_on_the_way(a) && is_list_of_groups(a->key))
    a->origin->displaced = origin_of(earlier)->displaced;
  if (a->step && a->step->index != UNSET)
    merge_element(d, earlier, a->step->index, a);
  else if (earlier && is_group && config_setting_is_group(earlier) && !names_none(a))
    copy_value(d, earlier, a);
  else if (earlier && is_on_the_way(a) && is_list_of_groups(a->key))
    merge_without_index(d, earlier, a);
  else if (!earlier || is_well_formed(a->key, earlier))
    add_or_replace(d, parent, a);
  else
    d->ignored_override = a->origin;
}

static int source_of(const config_setting_t *group, const char *name) {
  const origin *at = origin_of(config_setting_get_member(group, name));
  return at ? at->source : UNSET;
}

// A shock tube that a later source names takes the place of an earlier one's file.
static void check_base(diagnostics *d, config_setting_t *initial, const addition *a) {
  const int tube = source_of(initial, "shock_tube"), file = source_of(initial, "file");
  if (strcmp(a->name, "shock_tube") != 0 || file == UNSET || file == a->text->source)
    return;
  if (!is_on_the_way(a))
    config_setting_remove(initial, "file");
  else if (tube < file) // as the config that gave the file had none
    complain(d, a->origin,
             "this would discard initial.file; to start from a shock tube instead, first set "
             "initial.shock_tube={}, or give both in one config");
}

static void merge_members(diagnostics *d, config_setting_t *into, const addition *from) {
  const bool is_root = config_setting_is_root(from->setting);
  const key *members = is_root ? config_keys : from->key ? from->key->members : NULL;
  const key_step *step = is_root ? from->text->steps : is_on_the_way(from) ? from->step + 1 : NULL;
  for (int n = 0; n < config_setting_length(from->setting); n++) {
    const config_setting_t *given = config_setting_get_elem(from->setting, (unsigned)n);
    const char *name = config_setting_is_group(from->setting) ? key_name(d->pool, given) : NULL;
    const addition a = {.text = from->text,
                        .setting = given,
                        .name = name,
                        .key = name ? find_key(members, name) : from->key,
                        .step = n == 0 ? step : NULL,
                        .origin =
                            token_on_line(from->text, config_setting_source_line(given))->origin};
    if (name && from->key == find_key(config_keys, "initial"))
      check_base(d, into, &a);
    if (name && strchr(name, '*'))
      complain(d, a.origin, "%.100s is no key: " NAME_RULE, name);
    else
      merge_setting(d, into, &a);
  }
}

// libconfig leaves the thread in the process's locale, which may have a decimal comma.
static bool parse(config_t *parsed, const char *text) {
  const locale_t ours = uselocale((locale_t)0);
  const bool good = config_read_string(parsed, text);
  uselocale(ours);
  return good;
}

static void merge_source(merger *m, flowinit_source_kind kind, const char *label,
                         const char *given) {
  diagnostics *d = m->diagnostics;
  given = pool_format(d->pool, "%s", given); // a complaint may quote it while the run lasts
  lexed_text text = {.diagnostics = d, .source = m->source_count++, .bytes_read = &m->bytes_read};
  bool good = kind == FLOWINIT_FILE   ? lex_file(&text, given)
              : kind == FLOWINIT_TEXT ? lex_string(&text, label, given)
                                      : lex_override(&text, given);
  config_destroy(&m->parsed);
  config_init(&m->parsed);
  // Where the lexer gave up, the cause may be a mistake in the text before.
  if (!parse(&m->parsed, joined_tokens(&text)) &&
      (good || (size_t)config_error_line(&m->parsed) <= text.count))
    good = explain_syntax_error(&text, &m->parsed);
  if (good)
    merge_members(d, config_root_setting(&m->merged),
                  &(addition){.text = &text, .setting = config_root_setting(&m->parsed)});
  m->incomplete |= !good;
}

static bool names_an_entry(const flowinit_source *s) {
  return s->kind == FLOWINIT_OVERRIDE && s->text[strcspn(s->text, "[=")] == '[';
}

bool merge_sources(merger *m, const flowinit_source *sources, size_t count) {
  for (const flowinit_source *s = sources; s < sources + count; s++) {
    if (m->skips_entries && names_an_entry(s))
      continue;
    if (s->kind == FLOWINIT_FILE && !m->first_file)
      m->first_file = pool_format(m->diagnostics->pool, "%s", s->text);
    if (s->kind == FLOWINIT_FILE || s->kind == FLOWINIT_TEXT || s->kind == FLOWINIT_OVERRIDE)
      merge_source(m, s->kind, "(config text)", s->text);
  }
  return !m->incomplete;
}

bool merge_text(merger *m, const char *label, const char *text) {
  merge_source(m, FLOWINIT_TEXT, label, text);
  return !m->incomplete;
}

// An empty setting of the same name, type and origin.
static config_setting_t *add_like(config_setting_t *parent, const config_setting_t *pattern) {
  config_setting_t *added =
      config_setting_add(parent, config_setting_name(pattern), config_setting_type(pattern));
  if (added)
    config_setting_set_hook(added, config_setting_get_hook(pattern));
  return added;
}

static bool add_copy(config_setting_t *parent, const config_setting_t *pattern) {
  config_setting_t *copy = add_like(parent, pattern);
  if (copy && config_setting_type(pattern) == CONFIG_TYPE_FLOAT)
    config_setting_set_float(copy, config_setting_get_float(pattern));
  if (copy && config_setting_type(pattern) == CONFIG_TYPE_STRING)
    config_setting_set_string(copy, config_setting_get_string(pattern));
  for (int n = 0; copy && n < config_setting_length(pattern); n++)
    add_copy(copy, config_setting_get_elem(pattern, (unsigned)n));
  return copy != NULL;
}

// The group with the path of another merger's, which is made if need be. NULL if something else
// stands there.
static config_setting_t *group_like(merger *m, const config_setting_t *pattern) {
  if (config_setting_is_root(pattern))
    return config_root_setting(&m->merged);
  config_setting_t *parent = group_like(m, config_setting_parent(pattern));
  config_setting_t *own =
      parent ? config_setting_get_member(parent, config_setting_name(pattern)) : NULL;
  own = own || !parent ? own : add_like(parent, pattern);
  return own && config_setting_is_group(own) ? own : NULL;
}

bool supply_setting(merger *m, const config_setting_t *setting) {
  config_setting_t *group = group_like(m, config_setting_parent(setting));
  return group && !config_setting_get_member(group, config_setting_name(setting)) &&
         add_copy(group, setting);
}

void open_merger(merger *m, diagnostics *d) {
  *m = (merger){.diagnostics = d};
  config_init(&m->parsed);
  config_init(&m->merged);
}

void close_merger(merger *m) {
  config_destroy(&m->parsed);
  config_destroy(&m->merged);
}
