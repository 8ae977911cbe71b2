// The gases and tracers: their names, which become keys of states and fields, and their constants.
#include <math.h>
#include <string.h>
#include <strings.h>

#include "gas/mixture.h"
#include "reader.h"

enum { LONGEST_NAME = 22 }; // so that fraction_NAME is a short_text

// At room temperature; the gas constants are in J/(kg K).
static const struct {
  const char *name;
  double gamma, gas_constant;
} known_gases[] = {{"air", 1.4, 287.05},
                   {"nitrogen", 1.4, 296.8},
                   {"oxygen", 1.4, 259.84},
                   {"helium", 5.0 / 3, 2077.1},
                   {"argon", 5.0 / 3, 208.13},
                   {"hydrogen", 1.405, 4124.2},
                   {"carbon_dioxide", 1.289, 188.92},
                   {"sf6", 1.094, 56.93}};

static int count_entries(reader *r, const char *section, int most) {
  const config_setting_t *group = config_lookup(r->merged, section);
  const int count = group && config_setting_is_group(group) ? config_setting_length(group) : 0;
  if (count > most)
    complain(r->diagnostics, origin_of(group), "there are %d %s, past the limit of %d", count,
             section, most);
  return count > most ? most : count;
}

static const char *entry_name(reader *r, const char *section, int n) {
  return pool_format(
      r->pool, "%s",
      config_setting_name(config_setting_get_elem(config_lookup(r->merged, section), (unsigned)n)));
}

// The first gas's partial density is not carried, so G takes its place.
static void name_fields(reader *r, int k, const char *name) {
  problem *p = r->problem;
  p->scalar_names[2 * k] = is_per_mass(&p->mixture, k) ? pool_format(r->pool, "density_%s", name)
                                                       : "energy_per_pressure";
  p->scalar_names[2 * k + 1] = p->value_names[value_of_scalar(&p->mixture, k)];
  p->scalar_totals[k] = pool_format(r->pool, "mass_%s", name);
}

static void check_name(reader *r, const char *section, const char *name) {
  const config *c = r->config;
  const bool is_tracer = strcmp(section, "tracers") == 0;
  int fields = 0;
  for (int n = 0; n < count_of_fields(&c->problem); n++)
    fields += strcmp(name_of_field(&c->problem, n), name) == 0;
  const char *fault = fault_of_formula_name(name);
  if (strlen(name) > LONGEST_NAME)
    fault = "it is past the limit of 22 characters";
  else if (fields > is_tracer || is_built_in_quantity(name))
    fault = "it is that of a field or a built-in quantity";
  else if (index_of_definition(&c->constants, name) != UNSET)
    fault = "it is that of a constant";
  else if (is_key_of_state(name))
    fault = "it is a key of a state";
  else if (is_tracer && origin_of_member(r, "gases", name))
    fault = "it is that of a gas";
  else if (!is_tracer && index_of_definition(&c->derived, name) != UNSET)
    fault = "it is that of a derived quantity";
  if (fault)
    complain(r->diagnostics, origin_of_member(r, section, name), "%s.%.100s needs another name: %s",
             section, name, fault);
}

void name_gases_and_tracers(reader *r) {
  problem *p = r->problem;
  gas_mixture *m = &p->mixture;
  const int gases = count_entries(r, "gases", MAX_GASES);
  *m = (gas_mixture){gases > 0 ? gases : 1, count_entries(r, "tracers", MAX_TRACERS)};
  for (int v = 0; v < STATE_SIZE; v++)
    p->value_names[v] = field_names[primitive_fields[v]];
  p->value_names[TEMPERATURE] = "temperature";
  p->value_names[SHOCK_MACH] = "shock_mach";
  p->value_names[SHOCK_ANGLE] = "shock_angle";
  for (int n = 0; n < gases; n++) {
    p->value_names[FIRST_FRACTION + n] =
        pool_format(r->pool, "fraction_%s", entry_name(r, "gases", n));
    if (has_gases(m))
      name_fields(r, n, entry_name(r, "gases", n));
  }
  for (int n = 0; n < m->tracers; n++) {
    p->value_names[FIRST_TRACER + n] = entry_name(r, "tracers", n);
    name_fields(r, first_tracer_of(m) + n, p->value_names[FIRST_TRACER + n]);
  }
  for (int n = 0; n < gases; n++)
    check_name(r, "gases", entry_name(r, "gases", n));
  for (int n = 0; n < m->tracers; n++)
    check_name(r, "tracers", p->value_names[FIRST_TRACER + n]);
  if (gases > 0 && origin_at(r, "gas"))
    COMPLAIN_AT(r, "gases", "gases takes the place of gas; give only one");
}

const char *section_of_gases(const problem *p) {
  return p->value_names[FIRST_FRACTION] ? "gases" : "gas";
}

static bool complete_gas(reader *r, gas_settings *g) {
  suggestion nearest = {.typed = g->name};
  for (int n = 0; n < LENGTH_OF(known_gases); n++) {
    consider(&nearest, known_gases[n].name);
    if (strcmp(known_gases[n].name, g->name) != 0)
      continue;
    g->gamma = isnan(g->gamma) ? known_gases[n].gamma : g->gamma;
    g->gas_constant = isnan(g->gas_constant) ? known_gases[n].gas_constant : g->gas_constant;
  }
  return !isnan(g->gamma + g->gas_constant) ||
         COMPLAIN_AT(r, g->key, "%s is an unknown gas, so it needs its gamma and gas_constant%s",
                     g->key, is_close(&nearest) ? did_you_mean(r->pool, &nearest) : "");
}

static bool check_sutherland(reader *r, const gas_settings *g, const char *path) {
  if (isnan(g->reference_temperature) != isnan(g->sutherland_temperature))
    return COMPLAIN_AT(r, path,
                       "%s has half of Sutherland's law: give both reference_temperature and "
                       "sutherland_temperature",
                       path);
  return isnan(g->reference_temperature) || origin_of_member(r, path, "viscosity") ||
         COMPLAIN_AT(r, path, "%s: Sutherland's law needs a viscosity", path);
}

bool resolve_gases(reader *r) {
  problem *p = r->problem;
  bool good = true;
  for (int n = 0; n < p->mixture.gases; n++) {
    if (p->gases.count > 0)
      good &= complete_gas(r, &p->gases.items[n]);
    good &= check_sutherland(r, settings_of_gas(p, n),
                             p->gases.count > 0 ? p->gases.items[n].key : "gas");
    p->mixture.gamma[n] = settings_of_gas(p, n)->gamma;
    p->mixture.gas_constant[n] = settings_of_gas(p, n)->gas_constant;
  }
  return good;
}

int find_gas(reader *r, const origin *at, const char *path, const char *name) {
  const char *const *fractions = r->problem->value_names + FIRST_FRACTION;
  const char *listed = "";
  for (int n = 0; n < MAX_GASES && fractions[n]; n++) {
    const char *own = fractions[n] + strlen("fraction_");
    if (strcasecmp(own, name) == 0)
      return n;
    listed = pool_format(r->pool, "%s%s%s", listed, n > 0 ? ", " : "", own);
  }
  complain(r->diagnostics, at, "%s.gas is \"%.60s\", an unknown gas; %s%s", path, name,
           *listed ? "gases has " : "list it in gases, as in gases = { air = { }; helium = { }; }",
           listed);
  return UNSET;
}
