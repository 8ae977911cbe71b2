#include "unknown_keys.h"

#include "suggestions.h"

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

static bool complain_of_unknown_key(diagnostics *d, const origin *at, const key *members,
                                    const char *group, const char *name) {
  if (d->count > MAX_COMPLAINTS)
    return complain(d, at, "unknown key");
  suggestion nearest = {.typed = name};
  const char *hint = "; the keys here are";
  for (const key *k = members; k->name; k++) {
    consider(&nearest, k->name);
    hint = pool_format(d->pool, "%s %s%s", hint, k->name, k[1].name ? "," : "");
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
    if (!find_key(members, config_setting_name(member)))
      good =
          complain_of_unknown_key(d, origin_of(member), members, path, config_setting_name(member));
  }
  return good;
}

bool is_well_formed(const key *k, const config_setting_t *setting) {
  const bool is_group = config_setting_is_group(setting);
  const bool needs_group =
      k && (k->kind == KEY_GROUP || k->kind == KEY_DEFINITIONS || k->kind == KEY_NAMED);
  if (is_group ? !needs_group && !is_list_of_groups(k) : needs_group)
    return false;
  for (int n = 0; n < config_setting_length(setting); n++) {
    const config_setting_t *part = config_setting_get_elem(setting, (unsigned)n);
    const key *of_part = is_group ? find_key(k->members, config_setting_name(part)) : k;
    if ((is_group && k->members && !of_part) || !is_well_formed(of_part, part))
      return false;
  }
  return true;
}
