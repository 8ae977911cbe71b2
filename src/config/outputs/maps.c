// output.maps, whose names are quantities.
#include <math.h>
#include <string.h>

#include "config/reader.h"

static void resolve_map(reader *r, map_settings *map) {
  const config *c = r->config;
  const char *fault =
      is_own_quantity(r->problem, map->name) ? "it is that of a field or a built-in quantity"
      : index_of_definition(&c->constants, map->name) != UNSET ? "it is that of a constant"
      : index_of_definition(&c->derived, map->name) != UNSET   ? "it is that of a derived quantity"
                                                               : fault_of_formula_name(map->name);
  int given = 0;
  for (map_kind kind = 0; kind < MAP_KINDS; kind++)
    if (map->value[kind].text) {
      map->kind = kind;
      given++;
    }
  if (fault)
    COMPLAIN_AT(r, map->key, "%s needs another name: %s", map->key, fault);
  else if (given != 1)
    COMPLAIN_AT(r, map->key, "%s must give exactly one of max, min, integral and mean", map->key);
  else if (uses_operand(r->problem, map->value[map->kind].code, OPERAND_MAP))
    COMPLAIN_AT(r, map->key, "%s cannot be made from a map; use derived for that", map->key);
  else if (map->from > r->problem->solver.end_time && r->problem->solver.end_time > 0)
    COMPLAIN_AT(r, map->key, "%s.from is %g, after solver.end_time", map->key, map->from);
}

void resolve_maps(reader *r) {
  output_settings *output = &r->config->output;
  if (output->maps.count > MAX_MAPS)
    COMPLAIN_AT(r, "output.maps", "output.maps is past the limit of %d", MAX_MAPS);
  for (int n = 0; n < output->maps.count; n++)
    resolve_map(r, &output->maps.items[n]);
  if (output->maps.count > 0)
    find_quantity(r, NULL, "output.maps", output->maps.items[0].name, &output->first_map);
}
