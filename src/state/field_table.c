#include "field_table.h"

#include <string.h>

#include "gas/mixture.h"

static const field_facts flow_fields[FLOW_FIELDS] = {
    [DENSITY] = {"density", CONSERVED_ROLE, EVEN, VELOCITY_X, .total = "mass"},
    [MOMENTUM_X] = {"momentum_x", CONSERVED_ROLE, ODD_IN_X, VELOCITY_Y, "momentum", "momentum_x"},
    [MOMENTUM_Y] = {"momentum_y", CONSERVED_ROLE, ODD_IN_Y, PRESSURE, "momentum", "momentum_y"},
    [TOTAL_ENERGY] = {"total_energy", CONSERVED_ROLE, EVEN, SOUND_SPEED, .total = "energy"},
    [VELOCITY_X] = {"velocity_x", DERIVED_ROLE, ODD_IN_X, DENSITY, "velocity"},
    [VELOCITY_Y] = {"velocity_y", DERIVED_ROLE, ODD_IN_Y, MOMENTUM_X, "velocity"},
    [PRESSURE] = {"pressure", DERIVED_ROLE, EVEN, MOMENTUM_Y},
    [SOUND_SPEED] = {"sound_speed", DERIVED_ROLE, EVEN, TOTAL_ENERGY}};

field_table field_table_of(const problem *p) {

  field_table table = {
      .count = FLOW_FIELDS,
      .independent = STATE_SIZE,
      .variables = {[CONSERVED_VARIABLES] = {DENSITY, MOMENTUM_X, MOMENTUM_Y, TOTAL_ENERGY},
                    [PRIMITIVE_VARIABLES] = {DENSITY, VELOCITY_X, VELOCITY_Y, PRESSURE}}};
  memcpy(table.fields, flow_fields, sizeof flow_fields);
  for (int k = 0; k < scalar_count(&p->mixture); k++) {
    const int n = scalar_field(k);
    table.fields[table.count++] = (field_facts){name_of_field(p, n), CONSERVED_ROLE, EVEN, n + 1,
                                                .total = p->scalar_totals[k]};
    table.fields[table.count++] = (field_facts){name_of_field(p, n + 1), DERIVED_ROLE, EVEN, n};
    table.variables[CONSERVED_VARIABLES][table.independent] = n;
    table.variables[PRIMITIVE_VARIABLES][table.independent++] = n + 1;
  }
  return table;
}

int find_field(const field_table *table, const char *name) {
  for (int n = 0; n < table->count; n++)
    if (strcmp(table->fields[n].name, name) == 0)
      return n;
  return -1;
}

unsigned mask_of(const field_table *table, variable_set set) {
  unsigned mask = 0;
  for (int v = 0; v < table->independent; v++)
    mask |= 1U << table->variables[set][v];
  return mask;
}

variable_set set_of_fields(const field_table *table, unsigned mask) {
  return mask & ~mask_of(table, PRIMITIVE_VARIABLES) ? CONSERVED_VARIABLES : PRIMITIVE_VARIABLES;
}
