// An ensemble's constants, as the member that is being read has them.
#include <math.h>
#include <string.h>

#include "config/reader.h"
#include "config/syntax/spelling.h"
#include "formula/interpreter.h"

static const config_setting_t *varied_setting(const reader *r, int n) {
  return config_setting_get_elem(config_lookup(r->merged, "ensemble.constants"), (unsigned)n);
}

static int length_of_list(const reader *r, int n) {
  const config_setting_t *setting = varied_setting(r, n);
  return config_setting_is_list(setting) ? config_setting_length(setting) : UNSET;
}

// They need no default among the other constants.
void add_varied_constants(reader *r) {
  config *c = r->config;
  const definition_list varied = c->ensemble.constants, given = c->constants;
  c->ensemble.is_given = config_lookup(r->merged, "ensemble") != NULL;
  c->member.values = pool_allocate(r->pool, (size_t)varied.count * sizeof(double));
  c->constants.items =
      pool_allocate(r->pool, (size_t)(given.count + varied.count) * sizeof(definition));
  for (int n = 0; n < given.count; n++)
    c->constants.items[n] = given.items[n];
  for (int n = 0; n < varied.count; n++) {
    c->member.values[n] = NAN;
    if (index_of_definition(&given, varied.items[n].name) == UNSET)
      c->constants.items[c->constants.count++].name = varied.items[n].name;
  }
}

static bool read_early(reader *r, const char *group, const char *name, reading_state *state) {
  const char *path = pool_format(r->pool, "%s.%s", group, name);
  if (*state == BEING_READ)
    return COMPLAIN_AT(r, path, "%s cannot use a constant of the ensemble", path);
  if (*state == UNREAD) {
    const key *owner = find_key(config_keys, group);
    *state = BEING_READ;
    *state =
        read_entry(r, (entry){find_key(owner->members, name), config_lookup(r->merged, path), path},
                   (char *)r->config + owner->offset)
            ? READ_WELL
            : READ_BADLY;
  }
  return *state == READ_WELL;
}

// A double holds it, as it does any seed of a config.
static bool find_seed(reader *r) {
  if (r->member.seed == READ_WELL)
    return true;
  if (!read_early(r, "initial", "seed", &r->member.seed))
    return false;
  const uint64_t base = scrambled((uint64_t)r->problem->initial.seed);
  r->config->member.seed = (int64_t)(scrambled(base + (uint64_t)r->member.number) >> 11);
  return true;
}

static bool count_members(reader *r) {
  ensemble_settings *e = &r->config->ensemble;
  if (e->count > 0)
    return true;
  if (!read_early(r, "ensemble", "members", &r->member.repeats))
    return false;
  double count = (double)e->members;
  for (int n = 0; n < e->constants.count; n++)
    count *= length_of_list(r, n) > 0 ? length_of_list(r, n) : 1;
  if (count > MOST_MEMBERS) {
    r->member.repeats = READ_BADLY;
    return COMPLAIN_AT(r, "ensemble", "the ensemble has %.15g members, past the limit of a million",
                       count);
  }
  e->count = (int64_t)count;
  return true;
}

static bool take_from_list(reader *r, int n, const char *path, double *value) {
  static const key any_number = {.kind = KEY_REAL, .least = -INFINITY, .most = INFINITY};
  const ensemble_settings *e = &r->config->ensemble;
  const int length = length_of_list(r, n);
  if (length == 0)
    return COMPLAIN_AT(r, path, "%s is an empty list, which leaves no member", path);
  int64_t place = r->member.number / e->members;
  for (int later = n + 1; later < e->constants.count; later++)
    place /= length_of_list(r, later) > 0 ? length_of_list(r, later) : 1;
  number_list *list = &e->constants.items[n].list;
  if (!r->member.is_alone)
    *list = (number_list){pool_allocate(r->pool, (size_t)length * sizeof(double)), length};
  bool good = true;
  for (int k = 0; k < list->count && good; k++)
    good = read_entry(
        r, (entry){&any_number, config_setting_get_elem(varied_setting(r, n), (unsigned)k), path},
        (char *)&list->items[k]);
  const unsigned own = (unsigned)(place % length);
  return good &&
         read_entry(r,
                    (entry){&any_number, config_setting_get_elem(varied_setting(r, n), own), path},
                    (char *)value);
}

static bool draw(reader *r, int n, const char *path, double *value) {
  static const key any_formula = {.kind = KEY_FORMULA};
  formula *drawn = &r->config->ensemble.constants.items[n].value;
  r->member.is_drawing = true;
  const bool is_read =
      read_entry(r, (entry){&any_formula, varied_setting(r, n), path}, (char *)drawn);
  r->member.is_drawing = false;
  if (!is_read)
    return false;
  for (int k = 0; k < drawn->code.count; k++) {
    const operand_kind operand = r->code[drawn->code.first + k].operand;
    if (operand == OPERAND_X || operand == OPERAND_Y || operand == OPERAND_NOISE)
      return COMPLAIN_AT(
          r, path, "%s is one number for each member, so it cannot use x, y or noise()", path);
  }
  evaluate(&(program){r->code, NULL, (uint64_t)r->config->member.seed}, drawn->code,
           &(points){.i = 0}, value);
  return isfinite(*value) || COMPLAIN_AT(r, path, "%s is not finite", path);
}

bool read_varied_constant(reader *r, int n, definition *constant) {
  const char *path = pool_format(r->pool, "ensemble.constants.%.100s", constant->name);
  const origin *at = origin_of(varied_setting(r, n)),
               *fixed = origin_of_member(r, "constants", constant->name);
  double *value = &r->config->member.values[n];
  if (fixed && fixed->line == 0 && fixed->source > at->source)
    return complain(r->diagnostics, fixed, "the ensemble sets this constant; override %s", path);
  if (r->member.values)
    *value = r->member.values[n];
  else if (!find_seed(r) || !count_members(r) ||
           !(length_of_list(r, n) != UNSET ? take_from_list : draw)(r, n, path, value))
    return false;
  constant->value.text = pool_format(r->pool, "%s", real_text(*value).text);
  return add_code(r, at, path, single_load(r->pool, OPERAND_CONSTANT, *value),
                  &constant->value.code);
}

// A member on its own is an ordinary config.
void resolve_ensemble(reader *r) {
  config *c = r->config;
  if (!c->ensemble.is_given || !find_seed(r) || !count_members(r))
    return;
  c->member.number = r->member.number;
  c->ensemble.is_given = !r->member.is_alone;
  if (r->member.is_alone)
    r->problem->initial.seed = c->member.seed;
  if (!origin_at(r, "output.snapshots"))
    c->output.snapshots = r->member.takes_snapshots;
}
