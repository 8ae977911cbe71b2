#include "sections.h"

#include <string.h>

#include "resolve.h"
#include "unknown_keys.h"
#include "values.h"

// The settings that a formula may name.
static const char *const setting_names[] = {"gamma", "dx", "dy"};

static reading_state read_section(reader *r, const char *name) {
  const key *k = find_key(config_keys, name);
  reading_state *state = state_of_section(r, name);
  if (*state != UNREAD)
    return *state;
  *state = BEING_READ;
  bool good = read_entry(r, (entry){k, config_lookup(r->merged, name), name}, (char *)r->config);
  if (good && strcmp(name, "grid") == 0)
    good = resolve_grid(r);
  return *state = good ? READ_WELL : READ_BADLY;
}

static bool is_reserved_name(const char *name) {
  for (int n = 0; n < LENGTH_OF(setting_names); n++)
    if (strcmp(setting_names[n], name) == 0)
      return true;
  return is_built_in_name(name);
}

static const config_setting_t *constant_setting(reader *r, int index) {
  return config_setting_get_elem(config_lookup(r->merged, "constants"), (unsigned)index);
}

static reading_state read_constant(reader *r, int index) {
  static const key any_formula = {.kind = KEY_FORMULA, .timed = true};
  reading_state *state = &r->constants[index].state;
  if (*state != UNREAD)
    return *state;
  *state = BEING_READ;
  constant *c = &r->config->constants[index];
  const entry e = {&any_formula, constant_setting(r, index),
                   pool_format(r->pool, "constants.%.100s", c->name)};
  const bool good =
      is_reserved_name(c->name) || strchr(c->name, '-')
          ? complain(r->diagnostics, origin_of(e.setting), "%s needs another name: %s", e.path,
                     strchr(c->name, '-') ? "a formula would read its - as a minus"
                                          : "formulas use this one, and ignore letter case")
          : read_entry(r, e, (char *)&c->value);
  return *state = good ? READ_WELL : READ_BADLY;
}

static name_status status_of(reading_state state) {
  return state == READ_WELL ? NAME_FOUND : state == BEING_READ ? NAME_CIRCULAR : NAME_FAULTY;
}

static name_status look_up_setting(reader *r, const char *section, const double *number,
                                   formula_code *value) {
  const reading_state state = read_section(r, section);
  instruction *load = pool_allocate(r->pool, sizeof *load);
  *load = (instruction){OP_LOAD, OPERAND_CONSTANT, *number};
  *value = (formula_code){load, 1};
  return status_of(state);
}

static name_status look_up_constant(reader *r, int index, formula_code *value) {
  r->constants[index].used = true;
  const reading_state state = read_constant(r, index);
  const span code = r->config->constants[index].value.code;
  if (state == READ_WELL)
    *value = (formula_code){r->code + code.first, code.count};
  return status_of(state);
}

static name_status look_up(void *owner, const char *name, formula_code *value) {
  reader *r = owner;
  const config *c = r->config;
  if (strcmp(name, "gamma") == 0)
    return look_up_setting(r, "gas", &c->gamma, value);
  if (strcmp(name, "dx") == 0 || strcmp(name, "dy") == 0)
    return look_up_setting(r, "grid", name[1] == 'x' ? &c->mesh.dx : &c->mesh.dy, value);
  for (int n = 0; n < c->constant_count; n++)
    if (strcmp(c->constants[n].name, name) == 0)
      return look_up_constant(r, n, value);
  return NAME_UNKNOWN;
}

static void suggest(void *owner, suggestion *nearest) {
  const config *c = ((const reader *)owner)->config;
  for (int n = 0; n < c->constant_count; n++)
    consider(nearest, c->constants[n].name);
  for (int n = 0; n < LENGTH_OF(setting_names); n++)
    consider(nearest, setting_names[n]);
}

static void list_constants(reader *r) {
  config *c = r->config;
  const config_setting_t *group = config_lookup(r->merged, "constants");
  int count = group && config_setting_is_group(group) ? config_setting_length(group) : 0;
  if (count > MAX_GROUP_SIZE)
    count = complain(r->diagnostics, origin_of(group), "past the limit of %d constants",
                     MAX_GROUP_SIZE);
  c->constants = pool_allocate(r->pool, (size_t)count * sizeof *c->constants);
  r->constants = pool_allocate(r->pool, (size_t)count * sizeof *r->constants);
  for (c->constant_count = 0; c->constant_count < count; c->constant_count++)
    c->constants[c->constant_count].name =
        pool_format(r->pool, "%s", config_setting_name(constant_setting(r, c->constant_count)));
}

// A misspelt --set would otherwise run a whole parameter study on one value.
static void check_overridden_constants(reader *r) {
  const config *c = r->config;
  for (int n = 0; n < c->constant_count && r->diagnostics->count == 0; n++) {
    const origin *at = origin_of(constant_setting(r, n));
    if (r->constants[n].used || at->line > 0 || at->overrides)
      continue;
    suggestion nearest = {.typed = c->constants[n].name};
    for (int other = 0; other < c->constant_count; other++)
      if (other != n)
        consider(&nearest, c->constants[other].name);
    complain(r->diagnostics, at, "no config defines or uses the constant %.100s%s",
             c->constants[n].name, did_you_mean(r->pool, &nearest));
  }
}

void read_all_sections(reader *r) {
  r->compiler =
      (formula_compiler){.pool = r->pool, .look_up = look_up, .suggest = suggest, .owner = r};
  has_known_members(r->diagnostics, config_keys, config_root_setting(r->merged), "");
  list_constants(r);
  r->compiler.has_constant_t = config_lookup(r->merged, "constants.T") != NULL;
  for (int n = 0; n < r->config->constant_count; n++)
    read_constant(r, n);
  for (const key *k = config_keys; k->name; k++)
    read_section(r, k->name);
  check_overridden_constants(r);
}

void read_name_section(reader *r) { read_section(r, "name"); }
