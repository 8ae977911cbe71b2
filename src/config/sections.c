// Reads the keys at the top of the table, and the constants. Each is read on its first use, since a
// section may use constants and a constant may use gamma, dx and dy.
#include <string.h>

#include "merge.h"
#include "reader.h"

static const config_setting_t *derived_setting(const reader *r, int index) {
  return config_setting_get_elem(config_lookup(r->merged, "derived"), (unsigned)index);
}

// NULL if a derived quantity may have this name.
static const char *fault_of_derived_name(const reader *r, const char *name) {
  return is_own_quantity(r->problem, name) ? "it is that of a field or a built-in quantity"
         : index_of_definition(&r->config->constants, name) != UNSET ? "it is that of a constant"
         : is_key_of_state(name)                                     ? "it is a key of a state"
                                                                     : fault_of_formula_name(name);
}

// Each name in `derived` is read on its first use.
static reading_state read_derived(reader *r, int index) {
  static const key formula_of_flow = {.kind = KEY_FORMULA, .timed = true, .reads_flow = true};
  derived_state *own = &r->derived[index];
  if (own->state != UNREAD)
    return own->state;
  definition *d = &r->config->derived.items[index];
  const entry e = {&formula_of_flow, derived_setting(r, index),
                   pool_format(r->pool, "derived.%.100s", d->name)};
  *own = (derived_state){BEING_READ, e.path, r->innermost_derived};
  r->innermost_derived = own;
  const char *fault = fault_of_derived_name(r, d->name);
  const bool good = fault ? complain(r->diagnostics, origin_of(e.setting),
                                     "%s needs another name: %s", e.path, fault)
                          : read_entry(r, e, (char *)&d->value);
  r->innermost_derived = own->needed_by;
  return own->state = good ? READ_WELL : READ_BADLY;
}

static void complain_of_circle(reader *r, int index) {
  const derived_state *start = &r->derived[index];
  const char *rest = start->path;
  for (const derived_state *link = r->innermost_derived; link != start; link = link->needed_by)
    rest = pool_format(r->pool, "%s, which needs %s", link->path, rest);
  complain(r->diagnostics, origin_of(derived_setting(r, index)),
           "derived names form a circle: %s needs %s", start->path, rest);
}

// A field, a built-in or a derived name in a formula.
static name_status look_up_quantity(reader *r, const char *name, formula_scope scope,
                                    formula_code *value) {
  const int index = index_of_definition(&r->config->derived, name);
  const int map = index == UNSET ? index_of_map(r, name) : UNSET;
  if (index == UNSET && map == UNSET && !is_own_quantity(r->problem, name))
    return NAME_UNKNOWN;
  if (scope == OF_GAS && (strcmp(name, "density") == 0 || strcmp(name, "temperature") == 0)) {
    *value =
        single_load(r->pool, OPERAND_FIELD, *name == 'd' ? VISCOUS_DENSITY : VISCOUS_TEMPERATURE);
    return NAME_FOUND;
  }
  if (scope != OF_FLOW && !reads_state_alone(scope))
    return NAME_OUT_OF_SCOPE;
  if (is_own_quantity(r->problem, name))
    return look_up_own_quantity(r, name, value);
  if (map != UNSET) {
    *value = single_load(r->pool, OPERAND_MAP, map);
    return NAME_FOUND;
  }
  const reading_state state = read_derived(r, index);
  if (state == BEING_READ)
    complain_of_circle(r, index);
  if (state != READ_WELL)
    return NAME_FAULTY;
  note_use(r, &r->config->derived.items[index]);
  const span code = r->config->derived.items[index].value.code;
  *value = (formula_code){r->code + code.first, code.count};
  return NAME_FOUND;
}

static reading_state read_section(reader *r, const char *name) {
  const key *k = find_key(config_keys, name);
  reading_state *state = state_of_section(r, name);
  if (*state != UNREAD)
    return *state;
  *state = BEING_READ;
  bool good = read_entry(r, (entry){k, config_lookup(r->merged, name), name}, (char *)r->config);
  if (good && strcmp(name, "grid") == 0)
    good = (!grid_needs_bodies(r->problem) || read_section(r, "bodies") == READ_WELL) &&
           resolve_grid(r);
  if (good && strcmp(name, "bodies") == 0)
    good = resolve_shapes(r);
  if (good && strcmp(name, section_of_gases(r->problem)) == 0)
    good = resolve_gases(r);
  return *state = good ? READ_WELL : READ_BADLY;
}

static const config_setting_t *constant_setting(reader *r, int index) {
  const int varied =
      index_of_definition(&r->config->ensemble.constants, r->config->constants.items[index].name);
  return config_setting_get_elem(
      config_lookup(r->merged, varied != UNSET ? "ensemble.constants" : "constants"),
      (unsigned)(varied != UNSET ? varied : index));
}

static reading_state read_constant(reader *r, int index) {
  static const key any_formula = {.kind = KEY_FORMULA, .timed = true};
  reading_state *state = &r->constants[index].state;
  if (*state != UNREAD)
    return *state;
  *state = BEING_READ;
  definition *c = &r->config->constants.items[index];
  const entry e = {&any_formula, constant_setting(r, index),
                   pool_format(r->pool, "constants.%.100s", c->name)};
  const char *fault = fault_of_formula_name(c->name);
  const int varied = index_of_definition(&r->config->ensemble.constants, c->name);
  const bool was_drawing = r->member.is_drawing;
  r->member.is_drawing = false;
  const bool good = fault             ? complain(r->diagnostics, origin_of(e.setting),
                                                 "%s needs another name: %s", e.path, fault)
                    : varied != UNSET ? read_varied_constant(r, varied, c)
                                      : read_entry(r, e, (char *)&c->value);
  r->member.is_drawing = was_drawing;
  return *state = good ? READ_WELL : READ_BADLY;
}

static name_status status_of(reading_state state) {
  return state == READ_WELL ? NAME_FOUND : state == BEING_READ ? NAME_CIRCULAR : NAME_FAULTY;
}

static name_status look_up_setting(reader *r, const char *section, const double *number,
                                   formula_code *value) {
  const reading_state state = read_section(r, section);
  *value = single_load(r->pool, OPERAND_CONSTANT, *number);
  return status_of(state);
}

// The cells follow from a body that grid.fine names, so it cannot follow from them.
static name_status look_up_cell_size(reader *r, const char *name, formula_code *value) {
  if (*state_of_section(r, "grid") != BEING_READ || *state_of_section(r, "bodies") != BEING_READ)
    return look_up_setting(r, "grid", name[1] == 'x' ? &r->problem->mesh.dx : &r->problem->mesh.dy,
                           value);
  COMPLAIN_AT(r, "grid.fine",
              "grid.fine has an entry near a body, so no body can use %s; give that entry x and y",
              name);
  return NAME_FAULTY;
}

static name_status look_up_constant(reader *r, int index, formula_code *value) {
  r->constants[index].used = true;
  const reading_state state = read_constant(r, index);
  note_use(r, &r->config->constants.items[index]);
  const span code = r->config->constants.items[index].value.code;
  if (state == READ_WELL)
    *value = (formula_code){r->code + code.first, code.count};
  return status_of(state);
}

static name_status look_up(void *owner, const char *name, formula_scope scope,
                           formula_code *value) {
  reader *r = owner;
  const config *c = r->config;
  const problem *p = r->problem;
  if (strcmp(name, "gamma") == 0)
    return look_up_setting(r, section_of_gases(&c->problem), p->mixture.gamma, value);
  if (strcmp(name, "dx") == 0 || strcmp(name, "dy") == 0)
    return look_up_cell_size(r, name, value);
  const int index = index_of_definition(&c->constants, name);
  if (index == UNSET && r->member.is_drawing && strcmp(name, "member") == 0) {
    *value = single_load(r->pool, OPERAND_CONSTANT, (double)r->member.number);
    return NAME_FOUND;
  }
  if (index == UNSET && strcmp(name, "gas_constant") == 0 && !is_own_quantity(&c->problem, name) &&
      index_of_definition(&c->derived, name) == UNSET)
    return look_up_setting(r, section_of_gases(&c->problem), p->mixture.gas_constant, value);
  return index != UNSET ? look_up_constant(r, index, value)
                        : look_up_quantity(r, name, scope, value);
}

static void suggest(void *owner, formula_scope scope, suggestion *nearest) {
  const reader *r = owner;
  for (int n = 0; n < r->config->constants.count; n++)
    consider(nearest, r->config->constants.items[n].name);
  for (int n = 0; setting_names[n]; n++)
    consider(nearest, setting_names[n]);
  if (scope == OF_FLOW || scope == OF_GAS || reads_state_alone(scope))
    suggest_quantities(r, nearest);
}

// With their names alone.
static definition_list list_definitions(reader *r, const char *section, const char *plural) {
  const config_setting_t *group = config_lookup(r->merged, section);
  int count = group && config_setting_is_group(group) ? config_setting_length(group) : 0;
  if (count > MAX_GROUP_SIZE)
    count = complain(r->diagnostics, origin_of(group), "past the limit of %d %s", MAX_GROUP_SIZE,
                     plural);
  definition *items = pool_allocate(r->pool, (size_t)count * sizeof *items);
  for (int n = 0; n < count; n++)
    items[n].name = pool_format(r->pool, "%s",
                                config_setting_name(config_setting_get_elem(group, (unsigned)n)));
  return (definition_list){items, count};
}

// A misspelt --set would otherwise run a whole parameter study on one value.
static void check_overridden_constants(reader *r) {
  const config *c = r->config;
  for (int n = 0; n < c->constants.count && r->diagnostics->count == 0; n++) {
    const origin *at = origin_of(constant_setting(r, n));
    const bool is_only_varied = !origin_of_member(r, "constants", c->constants.items[n].name);
    if (r->constants[n].used ||
        (!is_only_varied &&
         (at->line > 0 || at->overrides ||
          index_of_definition(&c->ensemble.constants, c->constants.items[n].name) != UNSET)))
      continue;
    suggestion nearest = {.typed = c->constants.items[n].name};
    for (int other = 0; other < c->constants.count; other++)
      if (other != n)
        consider(&nearest, c->constants.items[other].name);
    complain(r->diagnostics, at, "no config defines or uses the constant %.100s%s",
             c->constants.items[n].name, did_you_mean(r->pool, &nearest));
  }
}

void open_compiler(reader *r) {
  r->compiler = (formula_compiler){.pool = r->pool,
                                   .look_up = look_up,
                                   .suggest = suggest,
                                   .owner = r,
                                   .has_constant_t =
                                       index_of_definition(&r->config->constants, "T") != UNSET};
}

void read_all_sections(reader *r) {
  has_known_members(r->diagnostics, config_keys, config_root_setting(r->merged), "");
  config *c = r->config;
  c->constants = list_definitions(r, "constants", "constants");
  c->ensemble.constants = list_definitions(r, "ensemble.constants", "constants");
  add_varied_constants(r);
  open_compiler(r);
  c->derived = list_definitions(r, "derived", "derived quantities");
  name_gases_and_tracers(r);
  r->constants = pool_allocate(r->pool, (size_t)c->constants.count * sizeof *r->constants);
  r->derived = pool_allocate(r->pool, (size_t)c->derived.count * sizeof *r->derived);
  if (config_lookup(r->merged, "grid.fine")) // before any constant that a body and the cells share
    read_section(r, "grid");
  for (int n = 0; n < c->constants.count; n++)
    read_constant(r, n);
  for (int n = 0; n < c->derived.count; n++)
    read_derived(r, n);
  for (const key *k = config_keys; k->name; k++)
    read_section(r, k->name);
  check_overridden_constants(r);
  find_fixed_definitions(r);
  if (r->diagnostics->ignored_override && r->diagnostics->count == 0)
    complain(r->diagnostics, r->diagnostics->ignored_override,
             "this replaces a state whose gas or tracer is listed only later; list that first");
}

void read_name_section(reader *r) { read_section(r, "name"); }
