#include "unknown_keys.h"

#include <string.h>

#include "base/suggestions.h"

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

bool is_well_formed(const key *k, const config_setting_t *setting) {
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
