#include "reader.h"

#include <string.h>

const char *const setting_names[] = {"gamma", "dx", "dy", NULL};

int index_of_definition(const definition_list *list, const char *name) {
  for (int n = 0; n < list->count; n++)
    if (strcmp(list->items[n].name, name) == 0)
      return n;
  return UNSET;
}

int index_of_map(const reader *r, const char *name) {
  const config_setting_t *maps = config_lookup(r->merged, "output.maps"),
                         *own = maps && config_setting_is_group(maps)
                                    ? config_setting_get_member(maps, name)
                                    : NULL;
  return own ? config_setting_index(own) : UNSET;
}

reading_state *state_of_section(reader *r, const char *name) {
  if (!r->sections)
    r->sections = pool_allocate(r->pool, (size_t)section_count * sizeof *r->sections);
  return &r->sections[find_key(config_keys, name) - config_keys];
}

const origin *origin_at(reader *r, const char *path) {
  const char *index = strchr(path, '[');
  if (!index)
    return origin_of(config_lookup(r->merged, path));
  const char *list = pool_format(r->pool, "%.*s", (int)(index - path), path);
  const config_setting_t *item =
      config_lookup(r->merged, pool_format(r->pool, "%s.%s", list, index));
  return origin_of(item ? item : config_lookup(r->merged, list)); // a lone item is a list of one
}

const origin *origin_of_member(reader *r, const char *group, const char *name) {
  return origin_at(r, pool_format(r->pool, "%s.%s", group, name));
}

const char *fault_of_formula_name(const char *name) {
  bool is_taken = is_built_in_name(name);
  for (int n = 0; setting_names[n]; n++)
    is_taken |= strcmp(setting_names[n], name) == 0;
  return strchr(name, '-') ? "a formula would read its - as a minus"
         : is_taken        ? "formulas use this one, and ignore letter case"
                           : NULL;
}

bool add_code(reader *r, const origin *at, const char *path, formula_code compiled, span *added) {
  problem *p = r->problem;
  if (p->code_length + compiled.length > MAX_CODE_LENGTH)
    return complain(r->diagnostics, at,
                    "%s: the formulas together are past the limit of 4 million operations", path);
  *added = (span){p->code_length, compiled.length};
  for (int n = 0; n < compiled.length; n++) {
    r->code = pool_grow(r->pool, r->code, (size_t)p->code_length, sizeof *r->code);
    r->code[p->code_length++] = compiled.code[n];
  }
  return true;
}

bool may_change(const char *path, formula_scope scope) {
  return scope != FIXED_NUMBER &&
         (starts_with(path, "boundary.") || starts_with(path, "sources.") ||
          starts_with(path, "output.") || starts_with(path, "exact."));
}

static void note_formula(reader *r, live_formula f) {
  if (!may_change(f.path, f.scope) && !starts_with(f.path, "constants.") &&
      !starts_with(f.path, "derived."))
    return;
  r->live_formulas.items =
      pool_grow(r->pool, r->live_formulas.items, (size_t)r->live_formulas.count, sizeof f);
  r->live_formulas.items[r->live_formulas.count++] = f;
}

bool add_formula(reader *r, const origin *at, const char *path, const char *text,
                 formula_scope scope, span *added) {
  formula_code compiled;
  formula_error error;
  const char *const outer_path = r->formula_path;
  const formula_scope outer_scope = r->formula_scope;
  r->formula_path = path, r->formula_scope = scope;
  const bool is_compiled = compile_formula(&r->compiler, path, text, scope, &compiled, &error);
  r->formula_path = outer_path, r->formula_scope = outer_scope;
  if (is_compiled) {
    note_formula(r, (live_formula){path, text, scope, {r->problem->code_length, compiled.length}});
    return add_code(r, at, path, compiled, added);
  }
  if (error.cause) {
    complain(r->diagnostics, at, "%s: %s", path, error.cause);
    point_into(r->diagnostics, text, error.where);
  }
  return false;
}
