// The quantities that a config can name, as formula code: fields, built-ins and derived ones.
#include <string.h>

#include "gas/mixture.h"
#include "reader.h"

// In these formulas, and in no others, FIELD_dx and FIELD_dy are a field's derivatives, and gamma
// and gas_constant are those of the mixture in the cell.
static const struct {
  const char *name, *formula;
} built_ins[] = {{"speed", "hypot(velocity_x, velocity_y)"},
                 {"mach", "speed / sound_speed"},
                 {"temperature", "pressure / (density * gas_constant)"},
                 {"entropy", "log(pressure / density^gamma)"},
                 {"vorticity", "velocity_y_dx - velocity_x_dy"},
                 {"divergence", "velocity_x_dx + velocity_y_dy"},
                 {"solid", "solid_share"},
                 {"schlieren", "hypot(density_dx, density_dy)"}};

// The field whose name, with this ending, is `name`; or UNSET.
static int field_called(const problem *p, const char *name, const char *ending) {
  for (int n = 0; n < count_of_fields(p); n++) {
    const size_t length = strlen(name_of_field(p, n));
    if (strncmp(name, name_of_field(p, n), length) == 0 && strcmp(name + length, ending) == 0)
      return n;
  }
  return UNSET;
}

static const char *formula_of_built_in(const char *name) {
  for (int n = 0; n < LENGTH_OF(built_ins); n++)
    if (strcmp(built_ins[n].name, name) == 0)
      return built_ins[n].formula;
  return NULL;
}

bool is_built_in_quantity(const char *name) { return formula_of_built_in(name); }

bool is_own_quantity(const problem *p, const char *name) {
  return field_called(p, name, "") != UNSET || formula_of_built_in(name);
}

static bool load_field(reader *r, operand_kind operand, int number, formula_code *value) {
  if (number != UNSET)
    *value = single_load(r->pool, operand, number);
  return number != UNSET;
}

static name_status look_up_in_built_in(void *owner, const char *name, formula_scope,
                                       formula_code *);

static name_status compile_built_in(reader *r, const char *text, formula_code *value) {
  formula_compiler compiler = {
      .pool = r->pool, .look_up = look_up_in_built_in, .suggest = r->compiler.suggest, .owner = r};
  formula_error error; // only a faulty gas can cause one, and that has been reported
  return compile_formula(&compiler, "", text, OF_FLOW, value, &error) ? NAME_FOUND : NAME_FAULTY;
}

static name_status look_up_local_gas(reader *r, bool is_gamma, formula_code *value) {
  const problem *p = r->problem;
  const gas_mixture *m = &p->mixture;
  const name_status status = r->compiler.look_up(r, "gamma", OF_FLOW, value); // reads the gases
  if (status != NAME_FOUND || (is_gamma && !has_gases(m)))
    return status;
  const char *text =
      is_gamma ? "1 + 1 / energy_per_pressure" : pool_format(r->pool, "%.17g", m->gas_constant[0]);
  for (int k = 1; k < m->gases && !is_gamma; k++)
    text = pool_format(r->pool, "%s + %.17g * %s", text, m->gas_constant[k] - m->gas_constant[0],
                       p->value_names[FIRST_FRACTION + k]);
  return compile_built_in(r, text, value);
}

// A user's constants are out of sight here.
static name_status look_up_in_built_in(void *owner, const char *name, formula_scope scope,
                                       formula_code *value) {
  reader *r = owner;
  (void)scope;
  if (strcmp(name, "gamma") == 0 || strcmp(name, "gas_constant") == 0)
    return look_up_local_gas(r, strcmp(name, "gamma") == 0, value);
  if (load_field(r, OPERAND_FIELD_DX, field_called(r->problem, name, "_dx"), value) ||
      load_field(r, OPERAND_FIELD_DY, field_called(r->problem, name, "_dy"), value))
    return NAME_FOUND;
  if (load_field(r, OPERAND_FIELD, strcmp(name, "solid_share") == 0 ? SOLID_SHARE : UNSET, value))
    return NAME_FOUND;
  return look_up_own_quantity(r, name, value);
}

name_status look_up_own_quantity(reader *r, const char *name, formula_code *value) {
  if (load_field(r, OPERAND_FIELD, field_called(r->problem, name, ""), value))
    return NAME_FOUND;
  const char *text = formula_of_built_in(name);
  if (strcmp(name, "divergence") == 0 &&
      r->compiler.look_up(r, "dy", OF_FLOW, value) == NAME_FOUND && // reads the grid
      r->problem->grid.geometry == AXISYMMETRIC)
    text = pool_format(r->pool, "%s + velocity_y / y", text);
  return text ? compile_built_in(r, text, value) : NAME_UNKNOWN;
}

void suggest_quantities(const reader *r, suggestion *nearest) {
  for (int n = 0; n < count_of_fields(r->problem); n++)
    consider(nearest, name_of_field(r->problem, n));
  for (int n = 0; n < LENGTH_OF(built_ins); n++)
    consider(nearest, built_ins[n].name);
  for (int n = 0; n < r->config->derived.count; n++)
    consider(nearest, r->config->derived.items[n].name);
}

bool find_quantity(reader *r, const origin *at, const char *path, const char *typed,
                   quantity *found) {
  const char *name = pool_lower_case(r->pool, typed);
  *found = (quantity){.name = name, .field = field_called(r->problem, name, "")};
  formula_code code;
  const name_status status = look_up_own_quantity(r, name, &code);
  if (status != NAME_UNKNOWN)
    return status == NAME_FOUND && add_code(r, at, path, code, &found->code);
  const int derived = index_of_definition(&r->config->derived, name);
  if (derived != UNSET) {
    found->code = r->config->derived.items[derived].value.code;
    return r->derived[derived].state == READ_WELL;
  }
  if (index_of_map(r, name) != UNSET)
    return add_code(r, at, path, single_load(r->pool, OPERAND_MAP, index_of_map(r, name)),
                    &found->code);
  suggestion nearest = {.typed = name};
  suggest_quantities(r, &nearest);
  return complain(r->diagnostics, at, "%s must be a quantity, not \"%.60s\"%s", path, typed,
                  did_you_mean(r->pool, &nearest));
}

quantity field_quantity(reader *r, int number) {
  quantity found;
  find_quantity(r, NULL, "output", name_of_field(r->problem, number), &found);
  return found;
}

void add_unless_listed(reader *r, quantity_list *list, const char *name) {
  for (int n = 0; n < list->count; n++)
    if (strcmp(list->items[n].name, name) == 0)
      return;
  find_quantity(r, NULL, "output", name, &list->items[list->count++]);
}
