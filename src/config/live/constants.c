// Which constants can be set while a run lasts: those that only the formulas of its sides, sources
// and outputs use.
#include <math.h>
#include <string.h>
#include <strings.h>

#include "config/config.h"
#include "config/reader.h"

static definition *definition_at(const definition_list *list, const char *group, const char *path) {
  const int index =
      starts_with(path, group) ? index_of_definition(list, path + strlen(group)) : UNSET;
  return index != UNSET ? &list->items[index] : NULL;
}

void note_use(reader *r, definition *used) {
  const char *path = r->formula_path;
  if (!path)
    return;
  definition *constant = definition_at(&r->config->constants, "constants.", path),
             *user = constant ? constant : definition_at(&r->config->derived, "derived.", path);
  if (user) {
    r->uses.items = pool_grow(r->pool, r->uses.items, (size_t)r->uses.count, sizeof *r->uses.items);
    r->uses.items[r->uses.count++] = (definition_use){user, used};
  } else if (!used->fixed_by && !may_change(path, r->formula_scope)) {
    used->fixed_by = path;
  }
}

// All that a definition uses was noted before any use of it.
void find_fixed_definitions(reader *r) {
  for (int n = r->uses.count - 1; n >= 0; n--) {
    const definition_use use = r->uses.items[n];
    use.used->fixed_by = use.used->fixed_by ? use.used->fixed_by : use.user->fixed_by;
  }
}

// Letter case is ignored, as in a config, unless it tells T from another name.
static int find_constant(const definition_list *all, const char *name, report *r) {
  int found = index_of_definition(all, name);
  suggestion nearest = {.typed = name};
  for (int n = 0; n < all->count && found == UNSET; n++) {
    found = strcasecmp(all->items[n].name, name) == 0 ? n : UNSET;
    consider(&nearest, all->items[n].name);
  }
  if (found == UNSET && is_close(&nearest))
    refuse(r, "there is no constant \"%.100s\"; did you mean %s?", name, nearest.best);
  else if (found == UNSET)
    refuse(r, "there is no constant \"%.100s\"", name);
  return found;
}

int find_constant_to_set(const config *c, const char *name, double value, report *r) {
  const int found = find_constant(&c->constants, name, r);
  if (found == UNSET)
    return UNSET;
  const definition *own = &c->constants.items[found];
  const instruction first = c->problem.program.code[own->value.code.first];
  if (own->value.code.count != 1 || first.operand != OPERAND_CONSTANT)
    refuse(r, "%s cannot be set, since it varies in place or time", name);
  else if (!isfinite(value))
    refuse(r, "%s cannot be %g", name, value);
  else if (own->fixed_by && value != first.constant)
    refuse(
        r,
        "%s cannot be set, since %s uses it; only the formulas of sides, sources and outputs can "
        "change during a run",
        name, own->fixed_by);
  return is_clean(r) ? found : UNSET;
}
