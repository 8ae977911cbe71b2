// The config that a snapshot stores: how it is written, how that of an earlier release is brought
// up to date, and which of its keys a later config takes from it.
#include <stdlib.h>
#include <string.h>

#include "merge.h"
#include "syntax/spelling.h"

static const char heading[] = "# Resolved by flowinit ";

char *stored_config_text(const config *c, report *r) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (out) {
    fprintf(out, "%s%s.\n", heading, FLOWINIT_VERSION);
    print_config(c, out);
  }
  if (out && fclose(out) == 0)
    return text;
  refuse(r, "cannot allocate memory for the config");
  free(text);
  return NULL;
}

// Release 1.0 wrote no heading.
static long major_release_of(const char *text) {
  return starts_with(text, heading) ? strtol(text + strlen(heading), NULL, 10) : 1;
}

// Release 1 stored the history that bodies bring as if the config had named it.
static void drop_implied_history(config_t *stored) {
  const config_setting_t *history = config_lookup(stored, "output.history");
  if (history && config_setting_length(history) == 0 && config_lookup(stored, "bodies"))
    config_setting_remove(config_setting_parent(history), "history");
}

// The segments that do what release 1 did at a side, or NULL if its own still do. There no open
// side had a margin, and what no segment covered was outflow.
static const char *earlier_side(memory_pool *pool, const char *stored) {
  const char *end = strstr(stored, "\n  );");
  if (starts_with(stored, "\"open\""))
    return "({ type = \"open\"; where = 1; })";
  if (*stored != '(' || !end)
    return NULL;
  const char *segments = pool_format(pool, "%.*s", (int)(end - stored - 1), stored + 1),
             *first = strchr(segments, '{'), *first_end = strstr(segments, "\n    }"),
             *where = strstr(segments, "\n      where = ");
  if (first && first_end && where && where < first_end)
    return pool_format(pool, "({ type = \"outflow\"; }, %s)", segments);
  return first && !strstr(segments, "\n    },") && strstr(segments, "\n      type = \"open\";")
             ? pool_format(pool, "({ where = 1; %s)", first + 1)
             : NULL;
}

// The text is as release 1 laid it out.
static bool keep_earlier_sides(merger *m, const char *label, const char *text) {
  memory_pool *pool = m->diagnostics->pool;
  const char *group = strstr(text, "\nboundary = {");
  bool good = true;
  for (side s = LEFT; s < SIDE_COUNT && group && good; s++) {
    const char *start = pool_format(pool, "\n  %s = ", side_names[s]), *line = strstr(group, start),
               *segments = line ? earlier_side(pool, line + strlen(start)) : NULL;
    good = !segments ||
           merge_text(m, label,
                      pool_format(pool, "boundary = { %s = %s; };", side_names[s], segments));
  }
  return good;
}

bool merge_stored_config(merger *m, const char *text) {
  // A stored config names every key of its release. These came later, and this is what runs did
  // before them, whatever their defaults are now.
  static const char before_later_keys[] =
      "grid = { geometry = \"planar\"; }; solver = { scheme = \"muscl\"; };";
  static const char label[] = "(the snapshot's config)";
  if (!merge_text(m, label, before_later_keys) || !merge_text(m, label, text))
    return false;
  if (major_release_of(text) >= 2)
    return true;
  drop_implied_history(&m->merged);
  return keep_earlier_sides(m, label, text);
}

static const config_setting_t *setting_at(const merger *m, const char *path) {
  return config_lookup(&m->merged, path);
}

// The stored members of a group that this one lacks: those in `names`, or for NULL all of them.
// Returns whether any was a list.
static bool supply_members(merger *m, const merger *stored, const char *group,
                           const char *const *names) {
  const config_setting_t *from = setting_at(stored, group);
  bool took_list = false;
  for (int n = 0; from && (names ? names[n] != NULL : n < config_setting_length(from)); n++) {
    const config_setting_t *member = names ? config_setting_get_member(from, names[n])
                                           : config_setting_get_elem(from, (unsigned)n);
    if (member && supply_setting(m, member))
      took_list |= config_setting_is_list(member);
  }
  return took_list;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

void keep_choices_of_run(merger *m, const merger *stored) {
  supply_members(m, stored, "solver", NAMES("flux", "scheme"));
  supply_members(m, stored, "initial", NAMES("samples"));
  const bool took_segments = supply_members(m, stored, "boundary", NULL);
  if (took_segments) // whose formulas may use them
    supply_members(m, stored, "constants", NULL);
}

// A count that is left out keeps the cells' shape, unless the grid is a line.
static void take_count(merger *m, const merger *stored, const char *wanted, const char *other) {
  memory_pool *pool = m->diagnostics->pool;
  const char *path = pool_format(pool, "grid.%s", wanted);
  const config_setting_t *given = setting_at(m, other);
  double had = 0, had_other = 0;
  if (!given || setting_at(m, path) || !config_lookup_float(&stored->merged, path, &had) ||
      !config_lookup_float(&stored->merged, other, &had_other) || had == 1)
    return;
  const char *expression = config_setting_get_string(given);
  const char *count = pool_format(
      pool, "max(1, floor(%.0f * (%s) / %.0f + 0.5))", had,
      expression ? expression : pool_format(pool, "%.17g", config_setting_get_float(given)),
      had_other);
  merge_text(m, "(the grid of initial.file)",
             pool_format(pool, "grid = { %s = %s; };", wanted, quoted(pool, count)));
}

static bool has_viscosity_formula(const merger *stored) {
  const char *text;
  const config_setting_t *gases = setting_at(stored, "gases");
  bool has = config_lookup_string(&stored->merged, "gas.viscosity", &text);
  for (int n = 0; gases && n < config_setting_length(gases); n++)
    has |= config_setting_lookup_string(config_setting_get_elem(gases, (unsigned)n), "viscosity",
                                        &text);
  return has;
}

// A config that says anything of its gases chooses their transport itself, but is still given what
// the stored energy and temperature rest on.
static void take_gases(merger *m, const merger *stored) {
  const char *const *thermodynamics = NAMES("gamma", "gas_constant");
  const config_setting_t *gas = setting_at(m, "gas"), *gases = setting_at(m, "gases");
  if (!gas && !gases) {
    supply_members(m, stored, "gas", NULL);
    supply_members(m, stored, "gases", NULL);
    if (has_viscosity_formula(stored)) // which may use them
      supply_members(m, stored, "constants", NULL);
  } else if (!gases && setting_at(stored, "gases") && !setting_at(m, "gas.gamma")) {
    complain(m->diagnostics, origin_of(gas),
             "gas takes the place of the named gases of initial.file; leave it out to keep them, "
             "or give gas.gamma to replace them");
  } else if (!gases) {
    supply_members(m, stored, "gas", thermodynamics);
  }
  for (int n = 0; gases && config_setting_is_group(gases) && n < config_setting_length(gases); n++)
    supply_members(m, stored,
                   pool_format(m->diagnostics->pool, "gases.%s",
                               config_setting_name(config_setting_get_elem(gases, (unsigned)n))),
                   thermodynamics);
}

void take_grid_and_gases(merger *m, const merger *stored) {
  const bool has_count = setting_at(m, "grid.nx") || setting_at(m, "grid.ny");
  // Counts and entries of `fine` do not mix, so a config that names either chooses all its cells.
  if (setting_at(m, "grid.fine") || (has_count && setting_at(stored, "grid.fine"))) {
    supply_members(m, stored, "grid", NAMES("x", "y", "geometry"));
  } else {
    take_count(m, stored, "ny", "grid.nx");
    take_count(m, stored, "nx", "grid.ny");
    supply_members(m, stored, "grid", NULL);
  }
  take_gases(m, stored);
  if (!setting_at(m, "tracers"))
    supply_members(m, stored, "tracers", NULL);
}
