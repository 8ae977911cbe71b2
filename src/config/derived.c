#include "derived.h"

#include <string.h>

#include "quantities.h"
#include "values.h"

static const config_setting_t *derived_setting(const reader *r, int index) {
  return config_setting_get_elem(config_lookup(r->merged, "derived"), (unsigned)index);
}

// NULL if a derived quantity may have this name.
static const char *fault_of_derived_name(const reader *r, const char *name) {
  return is_own_quantity(r->config, name) ? "it is that of a field or a built-in quantity"
         : index_of_definition(&r->config->constants, name) != UNSET ? "it is that of a constant"
         : is_key_of_state(name)                                     ? "it is a key of a state"
                                                                     : fault_of_formula_name(name);
}

reading_state read_derived(reader *r, int index) {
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

name_status look_up_quantity(reader *r, const char *name, formula_scope scope,
                             formula_code *value) {
  const int index = index_of_definition(&r->config->derived, name);
  if (index == UNSET && !is_own_quantity(r->config, name))
    return NAME_UNKNOWN;
  if (scope != OF_FLOW && !reads_state_alone(scope))
    return NAME_OUT_OF_SCOPE;
  if (is_own_quantity(r->config, name))
    return look_up_own_quantity(r, name, value);
  const reading_state state = read_derived(r, index);
  if (state == BEING_READ)
    complain_of_circle(r, index);
  if (state != READ_WELL)
    return NAME_FAULTY;
  const span code = r->config->derived.items[index].value.code;
  *value = (formula_code){r->code + code.first, code.count};
  return NAME_FOUND;
}
